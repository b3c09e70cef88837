"""Parquet files, with a stamp in the footer that says what they were made from."""

import io
import json
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from judge_pipeline.storage.files import FORMAT_VERSION, check_format, damaged, digest, write_bytes

FOOTER_KEY = b"judge_pipeline"


@dataclass(frozen=True)
class Stamp:
    """`sources` holds a digest of each thing that the table was made from; `content`, its own."""

    content: str
    sources: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    format_version: int = FORMAT_VERSION


def encode(
    table: pa.Table, sources: dict[str, str] | None = None, notes: Collection[str] = ()
) -> tuple[bytes, Stamp]:
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, table.schema, compression="zstd") as writer:
        writer.write_table(table)
        stamp = Stamp(digest(sink.getvalue()), sources or {}, list(notes))
        writer.add_key_value_metadata({FOOTER_KEY: json.dumps(asdict(stamp))})
    return sink.getvalue(), stamp


def write_table(path: Path, table: pa.Table) -> None:
    write_bytes(path, encode(table)[0])


def read_stamp(path: Path) -> Stamp | None:
    """None if the file is missing, or is not one of ours."""
    try:
        footer = json.loads((pq.read_metadata(path).metadata or {})[FOOTER_KEY])
    except (FileNotFoundError, pa.ArrowInvalid, KeyError):
        return None
    check_format(footer["format_version"], path)
    return Stamp(**footer)


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    if read_stamp(path) is None:
        raise damaged(path, "missing, or not a Parquet file of this pipeline")
    return pq.ParquetFile(path).read(columns)


def segments(folder: Path) -> list[Path]:
    """The files of a folder that only grows: each is written once, and named for its content."""
    return sorted(folder.glob("*.parquet"))


def add_segment(folder: Path, table: pa.Table) -> None:
    data, stamp = encode(table)
    write_bytes(folder / f"{stamp.content}.parquet", data)


def find_in_segments(folder: Path, keys: Collection[str]) -> Iterator[pa.Table]:
    """The rows whose `key` is one of `keys`, reading only the segments that hold any."""
    wanted = pa.array(list(keys), pa.string())
    for path in segments(folder):
        found = pc.is_in(_keys_of(path), wanted)
        if pc.any(found).as_py():
            yield read_table(path).filter(found)


@lru_cache(maxsize=1024)
def _keys_of(segment: Path) -> pa.ChunkedArray:
    return read_table(segment, ["key"])["key"]
