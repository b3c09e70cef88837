"""The one reader of data files.

It gives *lines*: a frame with a layout's columns, and each line's file and row. Numbers are floats,
`text` is objects, and the rest are categoricals, whose checks work on the distinct values.
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judge_pipeline.inputs.blocks import Block, Notation
from judge_pipeline.inputs.cleaning import UNCODED, our_columns
from judge_pipeline.inputs.delimited import delimited_blocks
from judge_pipeline.inputs.layout import FileError, Layout, Wanted
from judge_pipeline.inputs.lines import release_memory
from judge_pipeline.inputs.numbers import read_numbers
from judge_pipeline.inputs.paths import UNREADABLE
from judge_pipeline.inputs.problems import FILE, ROW, Problems, shown
from judge_pipeline.inputs.structured import json_blocks, parquet_blocks
from judge_pipeline.inputs.workbook import workbook_blocks
from judge_pipeline.study.fields import DataFile

MOST_ROWS = 5_000_000
MOST_LABEL_ROWS = 10 * MOST_ROWS
LONGEST_TEXT = 20_000
CODED = pa.dictionary(pa.int32(), pa.string())
# What a spreadsheet leaves of a long id, and of a text that it took for a formula.
SPOILT = {
    "row_id": (r"^\d(?:[.,]\d+)?E\+\d+$", "has lost digits"),
    "text": (r"^#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|ERROR!)$", "is a formula's error"),
}
FORMATS: dict[str, Callable[[Path, DataFile, Wanted], Iterator[Block]]] = {
    **dict.fromkeys((".xlsx", ".xlsm"), workbook_blocks),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), json_blocks),
    ".parquet": parquet_blocks,
}


def read_lines(
    folder: Path, files: Iterable[DataFile], layout: Layout, problems: Problems
) -> pd.DataFrame:
    """The lines of all `files`, in order."""
    tables = [table for file in files for table in _tables(folder, file, layout, problems, None)]
    lines = _lines(pa.concat_tables(tables or [_schema(layout).empty_table()]))
    del tables
    release_memory()
    return lines


def stream_lines(
    folder: Path, file: DataFile, layout: Layout, problems: Problems, rows: int
) -> Iterator[pd.DataFrame]:
    """The lines of one file, `rows` or somewhat more at a time."""
    return map(_lines, _tables(folder, file, layout, problems, rows))


def blocks_of(path: Path, file: DataFile, wanted: Wanted) -> Iterator[Block]:
    """The file as it was saved. Raises FileError where it cannot be read."""
    if path.suffix.lower() in UNREADABLE:
        raise FileError(f"{path.suffix} files cannot be read; save it as xlsx or CSV")
    try:
        yield from FORMATS.get(path.suffix.lower(), delimited_blocks)(path, file, wanted)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror or error}") from None
    except UnicodeError:
        raise FileError(
            "is not text in one known encoding. Save it as CSV UTF-8, "
            "or name its encoding in study.yaml: {path: ..., encoding: cp1250}"
        ) from None
    except csv.Error as error:
        raise FileError(f"cannot be read as CSV: {error}") from None


def _tables(
    folder: Path, file: DataFile, layout: Layout, problems: Problems, rows: int | None
) -> Iterator[pa.Table]:
    most = MOST_LABEL_ROWS if "label" in layout.names else MOST_ROWS
    parts: list[pa.Table] = []
    read = 0
    try:
        wanted = Wanted(layout, file.columns)
        for block in blocks_of(folder / file.path, file, wanted):
            parts.append(our_columns(block, wanted))
            if (read := read + len(block.rows)) > most:
                raise FileError(f"has over {most:,} rows; split it into several files")
            if rows and sum(map(len, parts)) >= rows:
                yield _checked(parts, file, layout, block.notation, problems)
        if parts:
            yield _checked(parts, file, layout, block.notation, problems)
    except FileError as error:
        problems.add(file.path, error.row, str(error))
        problems.unread = True


def _schema(layout: Layout) -> pa.Schema:
    numbers = dict.fromkeys(layout.counts + layout.amounts, pa.float64())
    kinds = {
        name: numbers.get(name, pa.string() if name == UNCODED else CODED) for name in layout.names
    }
    return pa.schema(kinds | {FILE: CODED, ROW: pa.int32()})


def _checked(
    parts: list[pa.Table], file: DataFile, layout: Layout, notation: Notation, problems: Problems
) -> pa.Table:
    """One table of the layout's schema, with numbers read and cells checked. Empties `parts`."""
    table = pa.concat_tables(parts, promote_options="default")
    parts.clear()
    schema = _schema(layout)
    columns = {name: pa.nulls(len(table), schema.field(name).type) for name in layout.names}
    for name in [name for name in layout.names if name in table.column_names]:
        cells = table[name] if name == UNCODED else table[name].combine_chunks()
        if name in layout.counts + layout.amounts:
            columns[name], faults = _numbers(cells, name in layout.counts, file, notation)
        else:
            columns[name], faults = cells, _text_faults(cells, name)
        if faults:
            _report(table[ROW], file, name, cells, faults, problems)
        table = table.drop_columns(name)
    columns[FILE] = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), [file.path])
    return pa.table(columns | {ROW: table[ROW]}, schema=schema)


def _numbers(
    cells: pa.DictionaryArray, whole: bool, file: DataFile, notation: Notation
) -> tuple[pa.Array, dict[str, str]]:
    """The column's numbers, and why each bad cell has none."""
    distinct = cells.dictionary.to_pylist()
    numbers = read_numbers(distinct, whole=whole, decimal=file.decimal, notation=notation)
    faults = {cell: n for cell, n in zip(distinct, numbers, strict=True) if isinstance(n, str)}
    # Infinity stands for a cell that is already reported, which is not an empty one.
    values = [np.inf if isinstance(number, str) else number for number in numbers]
    return pa.array(values, pa.float64()).take(cells.indices), faults


def _text_faults(cells: pa.Array, name: str) -> dict[str, str]:
    texts = cells if name == UNCODED else cells.dictionary
    too_long = pc.greater(pc.utf8_length(texts), LONGEST_TEXT)
    tests = {f"is over {LONGEST_TEXT:,} characters long": too_long}
    if name in SPOILT:
        pattern, harm = SPOILT[name]
        cause = f"{harm}: format the column as text in the spreadsheet, and fill it again"
        tests[cause] = pc.match_substring_regex(texts, pattern)
    return {text: cause for cause, bad in tests.items() for text in texts.filter(bad).to_pylist()}


def _report(
    rows: pa.Array,
    file: DataFile,
    name: str,
    cells: pa.Array,
    faults: dict[str, str],
    problems: Problems,
) -> None:
    lines = pa.table({ROW: rows, name: cells}).to_pandas().assign(**{FILE: file.path})
    problems.flag(
        lines,
        lines[name].isin(faults),
        lambda line: f"{name} {shown(line[name])} {faults[line[name]]}",
    )


def _lines(table: pa.Table) -> pd.DataFrame:
    release_memory()
    lines: pd.DataFrame = table.to_pandas(use_threads=False, deduplicate_objects=False)
    return lines
