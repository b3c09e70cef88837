"""The one reader of data files.

It gives *lines*: a frame with a layout's columns, text as categoricals and numbers as floats,
and each line's file and row. Checks work on the distinct values, so large files stay cheap.
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judge_pipeline.inputs.blocks import Block, Notation
from judge_pipeline.inputs.cleaning import our_columns
from judge_pipeline.inputs.delimited import delimited_blocks
from judge_pipeline.inputs.layout import FileError, Layout, Wanted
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
    table = pa.concat_tables(tables or [_schema(layout).empty_table()])
    del tables
    return _lines(table)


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
    numbers = layout.counts + layout.amounts
    kinds = {name: pa.float64() if name in numbers else CODED for name in layout.names}
    return pa.schema(kinds | {FILE: CODED, ROW: pa.int32()})


def _checked(
    parts: list[pa.Table], file: DataFile, layout: Layout, notation: Notation, problems: Problems
) -> pa.Table:
    """One table of the layout's schema, with numbers read and cells checked. Empties `parts`."""
    table = pa.concat_tables(parts, promote_options="default")
    parts.clear()
    name_of_file = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), [file.path])
    columns = {FILE: name_of_file, ROW: table[ROW].combine_chunks()}
    origin = pd.DataFrame({FILE: name_of_file.to_pandas(), ROW: columns[ROW].to_numpy()})
    schema = _schema(layout)
    for name in layout.names:
        if name not in table.column_names:
            columns[name] = pa.nulls(len(table), schema.field(name).type)
            continue
        cells = table[name].combine_chunks()
        table = table.drop_columns(name)
        if schema.field(name).type == CODED:
            columns[name], faults = cells, _text_faults(cells.dictionary, name)
        else:
            numbers = read_numbers(
                cells.dictionary.to_pylist(),
                whole=name in layout.counts,
                decimal=file.decimal,
                notation=notation,
            )
            faults = {at: cause for at, cause in enumerate(numbers) if isinstance(cause, str)}
            # Infinity stands for a cell that is already reported, which is not an empty one.
            values = [np.inf if isinstance(number, str) else number for number in numbers]
            columns[name] = pa.array(values, pa.float64()).take(cells.indices)
        if faults:
            _report(origin, name, cells, faults, problems)
    return pa.table([columns[name] for name in schema.names], schema=schema)


def _text_faults(distinct: pa.Array, name: str) -> dict[int, str]:
    too_long = pc.greater(pc.utf8_length(distinct), LONGEST_TEXT)
    tests = {f"is over {LONGEST_TEXT:,} characters long": too_long}
    if name in SPOILT:
        pattern, harm = SPOILT[name]
        cause = f"{harm}: format the column as text in the spreadsheet, and fill it again"
        tests[cause] = pc.match_substring_regex(distinct, pattern)
    return {at: cause for cause, bad in tests.items() for at in pc.indices_nonzero(bad).to_pylist()}


def _report(
    origin: pd.DataFrame, name: str, cells: pa.Array, faults: dict[int, str], problems: Problems
) -> None:
    codes = cells.indices.fill_null(-1).to_numpy()
    problems.flag(
        origin.assign(code=codes),
        np.isin(codes, list(faults)),
        lambda line: f"{name} {shown(cells.dictionary[line['code']])} {faults[line['code']]}",
    )


def _lines(table: pa.Table) -> pd.DataFrame:
    lines: pd.DataFrame = table.to_pandas(use_threads=False, deduplicate_objects=False)
    return lines
