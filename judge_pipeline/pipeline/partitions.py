"""A round's tables on disk: one Parquet file per step."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from judge_pipeline.errors import IncompleteError
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Noted
from judge_pipeline.storage.files import write_bytes
from judge_pipeline.storage.parquet import Stamp, encode, read_stamp, read_table
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.declaration import ROUND, Table


def partition_path(study: Study, name: str, round_name: str) -> Path:
    return study.warehouse / "tables" / name / f"{round_name}.parquet"


def with_round(table: pa.Table, round_name: str) -> pa.Table:
    return table.add_column(0, ROUND.name, pa.repeat(round_name, len(table)))


class Partitions:
    """Where the warehouse lacks a file, as in a clone, the published one in `frozen/` serves."""

    def __init__(self, round_: Round) -> None:
        self._round = round_
        self._published = round_.frozen.published_files(round_.name)
        self._stamps: dict[str, Stamp | None] = {}
        self._frames: dict[str, pd.DataFrame] = {}

    def path(self, name: str) -> Path:
        own = partition_path(self._round.study, name, self._round.name)
        is_own = own.exists() and not self._round.is_closed
        return own if is_own else self._published.get(name, own)

    def stamp(self, name: str) -> Stamp | None:
        if name not in self._stamps:
            self._stamps[name] = read_stamp(self.path(name))
        return self._stamps[name]

    def frame(self, name: str, table: Table) -> pd.DataFrame:
        if name not in self._frames:
            if self.stamp(name) != read_stamp(self.path(name)):
                raise IncompleteError(f"Another run changed {name} meanwhile. Run again.")
            self._frames[name] = table.from_arrow(read_table(self.path(name)))
        return self._frames[name]

    def store(self, name: str, table: pa.Table, made: Noted, sources: dict[str, str]) -> None:
        data, stamp = encode(with_round(table, self._round.name), sources, made.notes)
        if not self._round.frozen.dry:
            write_bytes(partition_path(self._round.study, name, self._round.name), data)
        self._stamps[name], self._frames[name] = stamp, made.frame

    def forget(self) -> None:
        """Drops what is known of the files, which other processes may have written since."""
        known, self._stamps = self._stamps, {}
        self._frames = {n: f for n, f in self._frames.items() if self.stamp(n) == known[n]}
