"""A workbook to fill in: the rows, drop-down labels, and a guide with the anchors."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from judge_pipeline.sheets.cells import xlsx_cell, xml_safe
from judge_pipeline.study.rubric import Criterion

WIDTHS = {"row_id": 20, "text": 56, "labels_given": 22} | dict.fromkeys(
    ("reference", "judge_rationale", "reason"), 36
)
USUAL_WIDTH = 14
GUIDE_WIDTHS = {"name": 18, "question": 40, "worst to best": 18} | dict.fromkeys(
    ("pass", "borderline", "fail"), 34
)
FILLS = {"heading": "1F3A5F", "given": None, "asked": "FFF8DC", "skipped": "BFBFBF"}
LINE_POINTS, TALLEST_ROW = 15, 409
LONGEST_PROMPT, LONGEST_PROMPT_TITLE = 250, 32  # Excel will not open a file with longer ones


def write_form(
    path: Path,
    title: str,
    rows: pd.DataFrame,
    criteria: Mapping[str, Criterion],
    asks: Mapping[str, Sequence[str | None]],
    steps: Sequence[str],
    to_fill: Sequence[str] = (),
) -> None:
    """`asks` gives, for each column of labels, the criterion of each cell; None greys it out."""
    book = Workbook(write_only=True)
    for name, colour in FILLS.items():
        book.add_named_style(_style(name, colour))
    widths = {name: WIDTHS.get(name, max(USUAL_WIDTH, len(name) + 3)) for name in rows.columns}
    sheet = _sheet(book, title, widths)
    sheet.freeze_panes = f"{get_column_letter(list(widths).index('text') + 2)}2"
    header = [xlsx_cell(sheet, name, "heading") for name in widths]
    for cell, name in zip(header, widths, strict=True):
        if name in asks and name in criteria:
            cell.comment = Comment(_reminder(criteria[name]), "", height=220, width=380)
    sheet.append(header)
    for place, row in enumerate(rows.astype(object).itertuples(index=False)):
        styles = {name: "asked" if asks[name][place] else "skipped" for name in asks}
        styles |= dict.fromkeys(to_fill, "asked")
        _append(sheet, place + 2, dict(zip(widths, row, strict=True)), widths, styles)
    _add_guide(book, criteria, steps)
    _add_drop_downs(book, sheet, list(widths), criteria, asks)
    book.save(path)


def _style(name: str, colour: str | None) -> NamedStyle:
    rule = Side("thin", color="D9D9D9")
    is_heading = name == "heading"
    return NamedStyle(
        name,
        font=Font("Calibri", 11, bold=is_heading, color="FFFFFF" if is_heading else "000000"),
        fill=PatternFill("solid", fgColor=colour) if colour else PatternFill(),
        border=Border(left=rule, right=rule, top=rule, bottom=rule),
        alignment=Alignment(vertical="top", wrap_text=True),
        number_format="@",  # what is typed stays text: 007, 1-2, =1
    )


def _sheet(book: Workbook, title: str, widths: Mapping[str, int]) -> Any:
    sheet = book.create_sheet(title)
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    return sheet


def _append(
    sheet: Any,
    number: int,
    row: Mapping[str, Any],
    widths: Mapping[str, int],
    styles: Mapping[str, str],
) -> None:
    """Not every spreadsheet program fits a row to its wrapped text, so the height is set here."""
    lines = max(_lines(str(value), widths[name]) for name, value in row.items())
    sheet.row_dimensions[number].height = min(lines * LINE_POINTS + 5, TALLEST_ROW)
    sheet.append([xlsx_cell(sheet, v, styles.get(name, "given")) for name, v in row.items()])


def _lines(text: str, width: int) -> int:
    spans = (
        len(line) + sum(unicodedata.east_asian_width(c) in "WF" for c in line)
        for line in text.split("\n")
    )
    return sum(max(1, math.ceil(span / width)) for span in spans)


def _reminder(criterion: Criterion) -> str:
    anchors = criterion.anchors
    return xml_safe(
        f"{criterion.question}\nPass: {anchors.pass_}\n"
        f"Borderline: {anchors.borderline}\nFail: {anchors.fail}"
    )


def _add_guide(book: Workbook, criteria: Mapping[str, Criterion], steps: Sequence[str]) -> None:
    sheet = _sheet(book, "Guide", GUIDE_WIDTHS)
    for step in [*steps, None]:
        sheet.append([step])
    sheet.append([xlsx_cell(sheet, name, "heading") for name in GUIDE_WIDTHS])
    for number, (name, criterion) in enumerate(criteria.items(), len(steps) + 3):
        anchors = criterion.anchors.model_dump().values()
        cells = [name, criterion.question, ", ".join(criterion.scale), *anchors]
        _append(sheet, number, dict(zip(GUIDE_WIDTHS, cells, strict=True)), GUIDE_WIDTHS, {})


def _add_drop_downs(
    book: Workbook,
    sheet: Any,
    columns: list[str],
    criteria: Mapping[str, Criterion],
    asks: Mapping[str, Sequence[str | None]],
) -> None:
    """The lists stand on a hidden sheet, since a label may hold a comma."""
    cells = defaultdict(list)
    for column, asked in asks.items():
        letter = get_column_letter(columns.index(column) + 1)
        for number, name in enumerate(asked, 2):
            cells[name].append(f"{letter}{number}")
    scales = book.create_sheet("Scales")
    scales.sheet_state = "hidden"
    for number, (name, criterion) in enumerate(criteria.items(), 1):
        scales.append([xlsx_cell(scales, label, "given") for label in criterion.scale])
        if name in cells:
            last = get_column_letter(len(criterion.scale))
            drop_down = DataValidation(
                type="list",
                formula1=f"Scales!$A${number}:${last}${number}",
                sqref=" ".join(cells[name]),
                allow_blank=True,
                showErrorMessage=True,
                error="Pick a label from the list.",
                showInputMessage=True,
                promptTitle=_cut(xml_safe(name), LONGEST_PROMPT_TITLE),
                prompt=_cut(_reminder(criterion), LONGEST_PROMPT),
            )
            sheet.data_validations.append(drop_down)


def _cut(text: str, most: int) -> str:
    """Excel counts in UTF-16 units."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * most:
        return text
    return units[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"
