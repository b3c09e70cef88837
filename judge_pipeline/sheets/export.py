"""A table of any length, written a batch at a time."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.workbook import LAST_ROW
from judge_pipeline.sheets.cells import defused, xlsx_cell

Batches = Iterable[pd.DataFrame]


def write_table(path: Path, batches: Batches) -> None:
    """Writes frames with the same columns as one table, in the format that the suffix names."""
    check_suffix(path)
    WRITERS[path.suffix.lower()](path, batches)


def check_suffix(path: Path) -> None:
    """Raises BadInputError unless `write_table` can write such a file."""
    if path.suffix.lower() not in WRITERS:
        raise BadInputError(f"{path.name}: the name must end in one of {', '.join(WRITERS)}")


def write_delimited(
    path: Path, batches: Batches, separator: str = ",", encoding: str = "utf-8"
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        for number, batch in enumerate(batches):
            defused(batch).to_csv(
                file, sep=separator, header=number == 0, index=False, lineterminator="\r\n"
            )


def _write_json_lines(path: Path, batches: Batches) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for batch in filter(len, batches):
            batch.to_json(
                file,
                orient="records",
                lines=True,
                force_ascii=False,
                date_format="iso",
                double_precision=15,
            )


def _write_parquet(path: Path, batches: Batches) -> None:
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        writer = None
        for batch in batches:
            table = pa.Table.from_pandas(batch, preserve_index=False)
            if writer is None:
                # A column that is empty in the first batch may hold text in a later one.
                fields = [
                    f.with_type(pa.string()) if f.type == pa.null() else f for f in table.schema
                ]
                writer = stack.enter_context(pq.ParquetWriter(path, pa.schema(fields)))
            writer.write_table(table.cast(writer.schema))
        if writer is None:
            pq.write_table(pa.table({}), path)


def _write_xlsx(path: Path, batches: Batches) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Table")
    sheet.freeze_panes = "A2"
    rows = 1
    try:
        for number, batch in enumerate(batches):
            if (rows := rows + len(batch)) > LAST_ROW:
                raise BadInputError(f"xlsx holds at most {LAST_ROW:,} rows; write csv or parquet")
            if number == 0:
                sheet.append([xlsx_cell(sheet, name) for name in batch.columns])
            for row in batch.astype(object).itertuples(index=False):
                sheet.append([xlsx_cell(sheet, value) for value in row])
    finally:
        sheet.close()
    book.save(path)


WRITERS: dict[str, Callable[[Path, Batches], None]] = {
    ".csv": write_delimited,
    ".tsv": partial(write_delimited, separator="\t"),
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_xlsx,
}
