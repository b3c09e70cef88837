"""Parquet, JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from judge_pipeline.decoding import open_text
from judge_pipeline.inputs.blocks import BLOCK_ROWS, Block, batches, cell_text, numbered
from judge_pipeline.inputs.label_studio import flattened
from judge_pipeline.inputs.layout import FileError, Wanted, header_key
from judge_pipeline.study.fields import DataFile

LARGEST_JSON_BYTES = 500_000_000
Record = tuple[int, Any]


def parquet_blocks(path: Path, file: DataFile, wanted: Wanted) -> Iterator[Block]:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as parquet:
            names = parquet.schema_arrow.names
            wanted.locate(names, None)
            header = [
                field.name
                for field in parquet.schema_arrow
                if wanted.wants(field.name, [] if pa.types.is_nested(field.type) else None)
            ]
            yield Block(header, [pa.array([], pa.string())] * len(header), numbered(1, 0))
            row = 1
            for batch in parquet.iter_batches(5 * BLOCK_ROWS, columns=header, use_threads=False):
                columns = [_as_text(batch[name], name) for name in header]
                yield Block(header, columns, numbered(row, len(batch)))
                row += len(batch)
    except pa.ArrowException as error:
        raise FileError(f"is damaged, or not a Parquet file ({error})") from None


def _as_text(column: pa.Array, name: str) -> pa.Array:
    if pa.types.is_nested(column.type):
        raise FileError(f"column {name!r} holds {column.type}; each cell must be a single value")
    if not (pa.types.is_floating(column.type) or pa.types.is_temporal(column.type)):
        return column.cast(pa.string())
    coded = column.dictionary_encode()
    distinct = [cell_text(value) for value in coded.dictionary.to_pylist()]
    return pa.array(distinct, pa.string()).take(coded.indices)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {max(keys, key=keys.count)!r} stands twice")
    return record


# Numbers stay as written, so that the id 1.10 is not 1.1.
DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, strict=False, object_pairs_hook=_unique_keys
)


def json_blocks(path: Path, file: DataFile, wanted: Wanted) -> Iterator[Block]:
    """One object per line, or one list of objects; either may be Label Studio's tasks."""
    with open_text(path, file.encoding) as stream:
        lines = ((row, line) for row, line in enumerate(stream, 1) if line.strip())
        if (first := next(lines, None)) is None:
            return
        records: Iterable[Record]
        if not first[1].lstrip().startswith("["):
            records = ((row, _decode(line, row)) for row, line in chain([first], lines))
        elif path.stat().st_size > LARGEST_JSON_BYTES:
            raise FileError(f"is over {LARGEST_JSON_BYTES:,} bytes long; save it as JSON Lines")
        else:
            records = enumerate(_decode(first[1] + stream.read(), first[0]), 1)
        for batch in batches(flattened(records, "label" in wanted.layout.names)):
            if batch:
                yield _block(batch, wanted)


def _decode(text: str, first_line: int) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        cause = f"is not one JSON object per line, or one list of objects ({error.msg})"
        raise FileError(cause, line) from None
    except ValueError as error:
        raise FileError(str(error), first_line) from None
    except RecursionError:
        raise FileError("is nested too deeply", first_line) from None


def _block(batch: list[Record], wanted: Wanted) -> Block:
    rows = np.array([row for row, _ in batch], np.int32)
    spellings: dict[str, list[str]] = {}
    samples = dict(chain.from_iterable(record.items() for _, record in batch))
    for key in samples:
        spellings.setdefault(header_key(key), []).append(key)
    groups = [keys for keys in spellings.values() if wanted.wants(keys[0], samples[keys[0]])]
    header = [keys[0] for keys in groups]
    wanted.locate([keys[0] for keys in spellings.values()], batch[0][0])
    return Block(header, [_column(batch, keys) for keys in groups], rows)


def _column(batch: list[Record], keys: list[str]) -> pa.Array:
    values = [record.get(keys[0]) for _, record in batch]
    for key in keys[1:]:
        values = [record.get(key, value) for (_, record), value in zip(batch, values, strict=True)]
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError):
        cells = zip(batch, values, strict=True)
        return pa.array([_single(value, keys[0], row) for (row, _), value in cells], pa.string())


def _single(value: Any, key: str, row: int) -> str:
    if isinstance(value, list | dict):
        raise FileError(f"{key!r} holds several values; it must hold one", row)
    return cell_text(value).encode(errors="replace").decode()
