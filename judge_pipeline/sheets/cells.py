"""Users' text, written so that no spreadsheet runs it or takes it for a number."""

import re
from typing import Any

import pandas as pd

FORMULA_START = re.compile(r"(?='*[-=+@\t\r])")
# What XML cannot hold, and what would be taken for Excel's own way of writing that.
NEEDS_ESCAPE = re.compile(
    r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x(?:00[01][0-9A-Fa-f]|FFF[EF]|005F)_)"
)


def defused(frame: pd.DataFrame) -> pd.DataFrame:
    """For CSV: an apostrophe before each would-be formula. Our reader takes it off again."""
    text = frame.select_dtypes(["object", "string", "category"])
    safe = {name: text[name].map(_defused, na_action="ignore") for name in text.columns}
    return frame.assign(**safe).rename(columns=_defused)


def _defused(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else value


def xlsx_cell(sheet: Any, value: Any, style: str | None = None) -> Any:
    """A cell for a write-only sheet, in which a string is always text."""
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet)
    if style:
        cell.style = style
    if isinstance(value, str):
        cell.value = xml_safe(value)
        cell.data_type = "s"
        if FORMULA_START.match(value):
            cell.quotePrefix = True  # so that it stays text after an edit, too
    elif not pd.isna(value):
        cell.value = value
    return cell


def xml_safe(text: str) -> str:
    return NEEDS_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
