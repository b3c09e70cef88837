"""Every paid reply, kept from the moment it arrives.

Replies are appended to a journal, one line each, which outlives a killed process. When the writer
is done, or the next one starts, the journal becomes a compressed Parquet segment.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
from filelock import FileLock, Timeout
from pydantic_core import from_json, to_json

from judge_pipeline.judging.replies import Reply
from judge_pipeline.storage.files import FORMAT_VERSION, now
from judge_pipeline.storage.parquet import add_segment, find_in_segments, read_table, segments

JOURNAL = f"journal.v{FORMAT_VERSION}.jsonl"
SCHEMA = pa.schema(
    {
        "key": pa.string(),
        "attempt": pa.int64(),
        "at": pa.string(),
        "round": pa.string(),
        "candidate": pa.string(),
        "purpose": pa.string(),
        "cost": pa.float64(),
        "charged": pa.float64(),  # what the budget counts: the cost, or an estimate if unknown
        "content": pa.string(),
        "finish": pa.string(),
        "served_by": pa.string(),
        "input_tokens": pa.int64(),
        "output_tokens": pa.int64(),
        "cached_tokens": pa.int64(),
        "cache_write_tokens": pa.int64(),
        "latency_ms": pa.float64(),
    }
)
SPEND_COLUMNS = ["at", "round", "candidate", "purpose", "cost", "charged"]


class ReplyStore:
    """The replies of one judge, for one round or for production."""

    def __init__(self, folder: Path, lock: Path) -> None:
        self.folder = folder
        self._lock = lock
        self._journal: BinaryIO | None = None

    def find(self, keys: Collection[str]) -> defaultdict[str, list[Reply]]:
        """The attempts stored for each key, oldest first."""
        wanted = set(keys)
        rows = [row for row in _journal_rows(self.folder) if row["key"] in wanted]
        for table in find_in_segments(self.folder, wanted):
            rows += table.to_pylist()
        found: defaultdict[str, list[Reply]] = defaultdict(list)
        for row in sorted(rows, key=lambda row: (row["attempt"], row["at"])):
            # A number comes twice if two clones asked the same; the earlier reply stands.
            if row["attempt"] > len(found[row["key"]]):
                found[row["key"]].append(Reply._make(row[field] for field in Reply._fields))
        return found

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Waits for any other writer, so that no two ever pay for the same question."""
        lock = FileLock(self._lock)
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                await asyncio.sleep(0.1)
        try:
            for scratch in self.folder.glob(".*.tmp"):  # of a writer that was killed
                scratch.unlink()
            self._seal()
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                with (self.folder / JOURNAL).open("ab") as self._journal:
                    yield
            finally:
                with suppress(OSError):  # On a full disk the journal stays, and is read as it is.
                    self._seal()
        finally:
            lock.release()

    def add(self, reply: Reply, **about: object) -> None:
        """`about` gives the columns of SCHEMA that are not the reply's own."""
        assert self._journal is not None, "replies are added inside writing()"
        self._journal.write(to_json({**about, "at": now(), **reply._asdict()}) + b"\n")
        self._journal.flush()

    def _seal(self) -> None:
        if rows := _journal_rows(self.folder):
            add_segment(self.folder, pa.Table.from_pylist(rows, SCHEMA))
        (self.folder / JOURNAL).unlink(missing_ok=True)


def payments(roots: Iterable[Path]) -> pa.Table:
    """One row per reply paid for, in the stores that lie directly under `roots`."""
    tables = [SCHEMA.empty_table().select(SPEND_COLUMNS)]
    for folder in (folder for root in roots for folder in sorted(root.glob("*/"))):
        tables += map(_payments_of, segments(folder))
        tables.append(pa.Table.from_pylist(_journal_rows(folder), tables[0].schema))
    return pa.concat_tables(tables)


@lru_cache(maxsize=1024)
def _payments_of(segment: Path) -> pa.Table:
    return read_table(segment, SPEND_COLUMNS)


def _journal_rows(folder: Path) -> list[dict[str, Any]]:
    rows = []
    with suppress(FileNotFoundError):
        for line in (folder / JOURNAL).read_bytes().splitlines():
            with suppress(ValueError):  # a line torn by a crash
                rows.append(from_json(line))
    return [] if rows and _is_sealed(folder, rows[0]) else rows


def _is_sealed(folder: Path, first: dict[str, Any]) -> bool:
    """A writer killed between making a segment and deleting the journal leaves its rows twice."""
    return any(first in table.to_pylist() for table in find_in_segments(folder, [first["key"]]))
