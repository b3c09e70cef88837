"""How a table is declared, and the schema and frames that follow from a declaration."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Kind = Literal["text", "integer", "number", "flag", "time"]
ARROW_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "flag": pa.bool_(),
    "time": pa.timestamp("us"),
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    nullable: bool = False
    values: tuple[str, ...] = ()

    @property
    def comment(self) -> str:
        return f"{self.meaning} One of: {', '.join(self.values)}." if self.values else self.meaning


ROUND = Column("round", "text", "The quarter of the validation, such as 2027-Q1.")


@dataclass(frozen=True)
class Table:
    """A table of one round."""

    name: str
    description: str
    columns: tuple[Column, ...]

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(
            pa.field(column.name, ARROW_TYPES[column.kind], column.nullable)
            for column in self.columns
        )

    @cached_property
    def with_round(self) -> "Table":
        """The table as it is stored."""
        return Table(self.name, self.description, (ROUND, *self.columns))

    def frame(self, rows: Iterable[Mapping[str, Any]] = ()) -> pd.DataFrame:
        """A frame of this table from its rows. What a row leaves out, or gives as NaN, is NULL."""
        names = self.schema.names
        return self.conform(pd.DataFrame(list(rows), columns=names, dtype=object))

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The declared columns of `frame`, checked, in their declared order and types."""
        return self.from_arrow(self.to_arrow(frame))

    def stack(self, frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """Several frames of this table as one."""
        tables = [self._no_rows, *map(self.to_arrow, frames)]
        return self.from_arrow(pa.concat_tables(tables))

    def to_arrow(self, frame: pd.DataFrame) -> pa.Table:
        """Raises ValueError where the frame breaks the declaration."""
        arrays = [self._array(column, frame) for column in self.columns]
        return pa.Table.from_arrays(arrays, schema=self.schema)

    def from_arrow(self, table: pa.Table) -> pd.DataFrame:
        """The declared columns of a stored table; any that it lacks are NULL."""
        whole = pa.concat_tables([self._no_rows, table], promote_options="default")
        frame: pd.DataFrame = whole.select(self.schema.names).to_pandas(split_blocks=True)
        pa.default_memory_pool().release_unused()
        optional = [c.name for c in self.columns if c.kind == "integer" and c.nullable]
        return frame.astype(dict.fromkeys(optional, "Int64")) if optional else frame

    @cached_property
    def _no_rows(self) -> pa.Table:
        return self.schema.empty_table()

    def _array(self, column: Column, frame: pd.DataFrame) -> pa.Array:
        kind = ARROW_TYPES[column.kind]
        values = frame.get(column.name)
        # pandas gives a column that holds nothing a type of its own choosing.
        if values is not None and (values.dtype == object or values.notna().any()):
            array = pa.array(values, kind, from_pandas=True)
        else:
            array = pa.nulls(len(frame), kind)
        if array.null_count and not column.nullable:
            raise ValueError(f"{self.name}.{column.name} must not be NULL")
        found = pc.unique(array).drop_null().to_pylist() if column.values else []
        if strays := set(found).difference(column.values):
            raise ValueError(f"{self.name}.{column.name} holds {strays}, not in {column.values}")
        return array
