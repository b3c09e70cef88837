"""A stretch of any data file, as columns of text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice, zip_longest
from typing import Literal, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK_ROWS = 20_000
T = TypeVar("T")
# How a file writes numbers: as a program does, as a person does, or where commas may be decimal.
Notation = Literal["typed", "written", "continental"]


@dataclass(frozen=True)
class Block:
    """`rows` are numbered as the user's editor shows them. Every file gives at least one block."""

    header: Sequence[str]
    columns: Sequence[pa.Array]
    rows: NDArray[np.int32]
    header_row: int | None = None
    notation: Notation = "typed"


def numbered(first: int, count: int) -> NDArray[np.int32]:
    return np.arange(first, first + count, dtype=np.int32)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """Lists of BLOCK_ROWS items; one empty list if there are none."""
    rest = iter(items)
    yield list(islice(rest, BLOCK_ROWS))
    yield from iter(lambda: list(islice(rest, BLOCK_ROWS)), [])


def transposed(rows: Sequence[Sequence[str]], width: int) -> list[pa.Array]:
    """The first `width` columns of rows of any length."""
    columns = islice(zip_longest([""] * width, *rows, fillvalue=""), width)
    return [pa.array(column[1:], pa.string()) for column in columns]


def cell_text(value: object) -> str:
    """A typed cell as a person would have typed it: 3.0 is `3`."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        # Past 15 digits the last ones are lost, and the exponent lets an id be refused for it.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.14E}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode()
    return str(value).lower() if isinstance(value, bool) else str(value)
