"""A table's declaration as a dagster-pandas type, and its frame as asset metadata."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import dagster as dg
import pandas as pd
from dagster_pandas import PandasColumn, create_dagster_pandas_dataframe_type
from dagster_pandas.constraints import CategoricalColumnConstraint, NonNullableColumnConstraint

from judge_pipeline.tables.declaration import Column, Table

PREVIEW_ROWS, PREVIEW_WIDTH = 10, 80
TYPED: dict[str, Callable[..., PandasColumn]] = {
    "text": PandasColumn.string_column,
    "integer": PandasColumn.numeric_column,
    "number": PandasColumn.float_column,
    "flag": PandasColumn.boolean_column,
}


@cache
def dagster_type(table: Table) -> dg.DagsterType:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        declared: dg.DagsterType = create_dagster_pandas_dataframe_type(
            name=table.name.title().replace("_", ""),
            description=table.description,
            columns=[_column(column) for column in table.columns],
        )
    return declared


def schema_metadata(table: Table) -> dict[str, Any]:
    columns = [dg.TableColumn(c.name, c.kind, c.comment) for c in table.with_round.columns]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def frame_metadata(frame: pd.DataFrame) -> dict[str, Any]:
    metadata: dict[str, Any] = {"dagster/row_count": len(frame)}
    if len(frame):
        head = frame.head(PREVIEW_ROWS).round(4).astype(object)
        preview = head.where(head.notna(), "").to_string(index=False, max_colwidth=PREVIEW_WIDTH)
        metadata["preview"] = verbatim(preview)
    if "cost" in frame and frame["cost"].notna().any():
        metadata["cost in dollars"] = round(float(frame["cost"].sum()), 4)
    return metadata


def verbatim(text: str) -> dg.MetadataValue[str]:
    """An indented block, in which no user's text can act as Markdown."""
    return dg.MetadataValue.md("\n".join(f"    {line}" for line in text.splitlines()))


def _column(column: Column) -> PandasColumn:
    constraints: list[Any] = [] if column.nullable else [NonNullableColumnConstraint()]
    if column.values:
        constraints.append(CategoricalColumnConstraint(set(column.values), column.nullable))
    # pandas holds a flag that may be NULL as an object.
    if column.kind in TYPED and not (column.kind == "flag" and column.nullable):
        constraints += TYPED[column.kind](column.name, ignore_missing_vals=True).constraints
    return PandasColumn(column.name, constraints)
