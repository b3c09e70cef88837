"""CSV and TSV. Arrow reads the regular stretches; `csv`, which is stricter, reads the rest."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from judge_pipeline.decoding import open_text
from judge_pipeline.inputs.blocks import Block, Notation, numbered, transposed
from judge_pipeline.inputs.layout import HEADER_WITHIN, FileError, Wanted
from judge_pipeline.study.fields import DataFile

# A tie goes to the tab, so that a plain list of headlines keeps its commas.
SEPARATORS = "\t,;|"
STRETCH_CHARACTERS = 1 << 20
csv.field_size_limit(max(csv.field_size_limit(), STRETCH_CHARACTERS))


def delimited_blocks(path: Path, file: DataFile, wanted: Wanted) -> Iterator[Block]:
    with open_text(path, file.encoding) as stream:
        opening = list(islice(iter(lambda: stream.readline(STRETCH_CHARACTERS), ""), HEADER_WITHIN))
        separator, header, header_row, lines_used = _find_header(opening, wanted)
        wanted.locate(header, header_row)
        notation: Notation = "continental" if separator == ";" else "written"
        row = header_row + 1
        stretch = "".join(opening[lines_used:]) + _next_stretch(stream)
        while True:
            columns = _regular(stretch, separator, len(header)) or transposed(
                _irregular(stretch, stream, separator, header, row), len(header)
            )
            yield Block(header, columns, numbered(row, len(columns[0])), header_row, notation)
            row += len(columns[0])
            if not (stretch := _next_stretch(stream)):
                return


def _next_stretch(stream: TextIO) -> str:
    return stream.read(STRETCH_CHARACTERS) + stream.readline()


def _find_header(lines: list[str], wanted: Wanted) -> tuple[str, list[str], int, int]:
    """The separator, the header, its row, and how many lines stand before the data."""
    if binary := [row for row, line in enumerate(lines, 1) if "\0" in line]:
        raise FileError("holds a NUL, so is not text; save it as CSV UTF-8 or xlsx", binary[0])
    found = []
    for separator in SEPARATORS:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        records = [(cells, reader.line_num) for cells in reader]
        with suppress(FileError):
            place = wanted.header_among([cells for cells, _ in records])
            found.append((separator, records[place][0], place + 1, records[place][1]))
    if not found:
        wanted.header_among([])
    return max(found, key=lambda option: (wanted.likeness(option[1]), len(option[1])))


def _regular(stretch: str, separator: str, width: int) -> list[pa.Array] | None:
    """The columns, if every row is whole and soundly quoted. Arrow lets bad quotes pass."""
    cell = f'(?:"(?:[^"]|"")*"|[^"\n{separator}]*)'
    sound = f"^{cell}(?:[\n{separator}]{cell})*$"
    if '"' in stretch and not pc.match_substring_regex(stretch, sound).as_py():
        return None
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(stretch.encode()),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=8 * STRETCH_CHARACTERS
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _irregular(
    stretch: str, stream: TextIO, separator: str, header: list[str], first_row: int
) -> list[list[str]]:
    """The rows of the stretch, reading on in `stream` if its last row is not yet over."""
    lines = io.StringIO(stretch).readlines()
    source: Iterator[str] = chain(lines, iter(stream.readline, ""))
    if separator == "\t":
        source = map(_quote_bare_cells, source)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        while reader.line_num < len(lines):
            rows.append(next(reader))
    except csv.Error:
        raise FileError(
            'a quotation mark is out of place. Put the whole cell in "...", and double those in it',
            first_row + len(rows),
        ) from None
    long = [str(n) for n, row in enumerate(rows, first_row) if "".join(row[len(header) :]).strip()]
    if long:
        others = f" (so do rows {', '.join(long[1:20])})" if long[1:] else ""
        raise FileError(
            f"has more cells than the header's {len(header)}{others}. "
            f"Put quotes round a cell that holds {separator!r}",
            int(long[0]),
        )
    return rows


def _quote_bare_cells(line: str) -> str:
    """Tab-separated text is often not quoted at all, and a headline may open with a quotation."""
    opens_with_quotation = r'(?<![^\t])"[^"\t\n]+"(?!")[^\t\n]+'
    return re.sub(opens_with_quotation, lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
