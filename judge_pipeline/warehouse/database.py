"""Builds `judge.duckdb` beside the old one and swaps it in, so that no reader is in the way."""

import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import duckdb
import pyarrow as pa

from judge_pipeline.errors import IncompleteError
from judge_pipeline.storage.files import replacing
from judge_pipeline.tables.catalogue import PUBLISHED
from judge_pipeline.tables.declaration import Table
from judge_pipeline.warehouse.views import DEFINITIONS, VIEWS

SQL_TYPES = {
    "text": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "flag": "BOOLEAN",
    "time": "TIMESTAMP",
}
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "memory_limit": "512MB",
}
Source: TypeAlias = Sequence[Path] | pa.Table


def build_database(path: Path, sources: Mapping[str, Source]) -> None:
    """`sources` gives each table's Parquet files, or its rows; any other table is left empty."""
    with replacing(path) as scratch:
        config = CONFIG | {"temp_directory": f"{scratch}.spill"}
        try:
            with duckdb.connect(config=config) as db:
                # Drivers for DuckDB 1.x, which most BI tools have, cannot read the newer formats.
                db.execute(f"ATTACH {literal(str(scratch))} AS judge (STORAGE_VERSION 'v1.0.0')")
                db.execute("USE judge; BEGIN")
                db.execute("".join(_definition(table.with_round) for table in PUBLISHED.values()))
                db.execute(DEFINITIONS.read_text(encoding="utf-8"))
                db.execute("".join(_comments("VIEW", view.with_round) for view in VIEWS.values()))
                for name, source in sources.items():
                    _fill(db, name, source)
                db.execute("COMMIT; USE memory; DETACH judge")
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise IncompleteError(f"{path.name} could not be built: {error}") from None
        scratch.chmod(stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH)
        # A log left by a writer of the old file would be replayed onto the new one.
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)


def literal(text: str) -> str:
    """For the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def _definition(table: Table) -> str:
    columns = ", ".join(f'"{column.name}" {SQL_TYPES[column.kind]}' for column in table.columns)
    return f"CREATE TABLE {table.name} ({columns});{_comments('TABLE', table)}"


def _comments(kind: str, table: Table) -> str:
    return f"COMMENT ON {kind} {table.name} IS {literal(table.description)};" + "".join(
        f'COMMENT ON COLUMN {table.name}."{column.name}" IS {literal(column.comment)};'
        for column in table.columns
    )


def _fill(db: duckdb.DuckDBPyConnection, name: str, source: Source) -> None:
    if isinstance(source, pa.Table):
        db.register("incoming", source).execute(f"INSERT INTO {name} BY NAME FROM incoming")
    elif source:
        rows = "read_parquet(?, union_by_name = true, hive_partitioning = false)"
        files = [_without_wildcards(path) for path in source]
        db.execute(f"INSERT INTO {name} BY NAME FROM {rows}", [files])


def _without_wildcards(path: Path) -> str:
    return "".join(f"[{c}]" if c in "*?[" else c for c in str(path))
