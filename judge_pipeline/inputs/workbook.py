"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

from judge_pipeline.inputs.blocks import Block, batches, cell_text, numbered, transposed
from judge_pipeline.inputs.layout import HEADER_WITHIN, FileError, Wanted, choices
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.rubric import fold

MOST_UNPACKED_BYTES = 1_000_000_000
LAST_ROW = 1_048_576
PADDED_NUMBER = re.compile(r"0+(?:\.(0+))?")
ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f]|FFF[EF]|005F)_")


def workbook_blocks(path: Path, file: DataFile, wanted: Wanted) -> Iterator[Block]:
    import openpyxl

    # openpyxl warns of each style and extension that it drops, none of which holds data.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as stream:
            if sum(m.file_size for m in zipfile.ZipFile(stream).infolist()) > MOST_UNPACKED_BYTES:
                raise FileError(f"unpacks to over {MOST_UNPACKED_BYTES:,} bytes; save it as CSV")
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
                yield from _sheet_blocks(_choose(book.worksheets, file.sheet, wanted), wanted)
    except (FileError, PermissionError):
        raise
    except Exception as error:  # a damaged workbook surfaces as almost any exception
        raise FileError(f"is damaged, or not an xlsx workbook ({error}); save it again") from None


def _choose(sheets: list[Any], name: str | None, wanted: Wanted) -> Any:
    """The sheet that is named, or else the one with the wanted columns."""
    if name is not None:
        if named := [sheet for sheet in sheets if fold(sheet.title) == fold(name)]:
            return named[0]
        titles = choices(name, [sheet.title for sheet in sheets])
        raise FileError(f"has no sheet {name!r} (it has: {titles})")
    shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    fitting = [sheet for sheet in shown if wanted.fits(_opening(sheet))]
    if len(fitting) > 1:
        raise FileError(
            f"has several sheets with such data ({', '.join(s.title for s in fitting)}). "
            f"Name each one that you want in study.yaml: {{path: ..., sheet: {fitting[0].title}}}"
        )
    return max(fitting or shown, key=lambda s: max(map(wanted.likeness, _opening(s)), default=-1))


def _opening(sheet: Any) -> list[list[str]]:
    return list(islice(_rows(sheet), HEADER_WITHIN))


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the data short
    return ([_shown(cell) for cell in row] for row in islice(sheet.iter_rows(), LAST_ROW))


def _sheet_blocks(sheet: Any, wanted: Wanted) -> Iterator[Block]:
    rows = _rows(sheet)
    opening = list(islice(rows, HEADER_WITHIN))
    header_row = wanted.header_among(opening) + 1
    header, row = opening[header_row - 1], header_row + 1
    for batch in batches(chain(opening[header_row:], rows)):
        yield Block(header, transposed(batch, len(header)), numbered(row, len(batch)), header_row)
        row += len(batch)


def _shown(cell: Any) -> str:
    """A cell's text. A number formatted as 007 or 1.10 keeps its zeros, and is never rounded."""
    value = cell.value
    if isinstance(value, str):
        return ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
    if type(value) in (int, float) and (padded := PADDED_NUMBER.fullmatch(cell.number_format)):
        shown = f"{value:0{len(padded[0])}.{len(padded[1] or '')}f}"
        if float(shown) == value and abs(value) < 1e15:
            return shown
    return cell_text(value)
