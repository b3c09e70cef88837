"""Work on the reader's lines that several kinds of file share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from judge_pipeline.inputs.problems import FILE, MOST_OF_A_KIND, ROW, Line, Problems, shown, where


def coded(column: pd.Series) -> pd.Categorical:
    """As `column.cat`, which would keep the column alive until the next garbage collection."""
    return cast("pd.Categorical", column.array)


def recoded(column: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    """A categorical column with `change` made once to each distinct value."""
    values = pd.Categorical([change(value) or None for value in coded(column).categories] + [None])
    return pd.Series(values[coded(column).codes], column.index)


def from_codes(codes: Any, values: pd.Index, like: pd.DataFrame) -> pd.Series:
    """A categorical column for the lines `like`."""
    return pd.Series(pd.Categorical.from_codes(codes, values), like.index)


def changed(lines: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    """As `lines.assign`, without copying the other columns."""
    lines = lines.copy(deep=False)
    for name, column in columns.items():
        lines[name] = column
    return lines


def objects(column: pd.Series) -> NDArray[np.object_]:
    """A text column with None for what is missing. Equal values share one string."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.array(None), column.to_numpy(object))
    distinct = np.append(coded(column).categories.to_numpy(object), np.array(None))
    return np.asarray(distinct[coded(column).codes])


def or_file_name(lines: pd.DataFrame, name: str) -> pd.Series:
    """The column `name`, with the name of the file where it is empty."""
    if lines[name].notna().all():
        return lines[name]
    given, stems = coded(lines[name]), coded(recoded(lines[FILE], lambda f: PurePosixPath(f).stem))
    people = given.categories.union(stems.categories)
    return pd.Series(given.set_categories(people), lines.index).fillna(
        pd.Series(stems.set_categories(people), lines.index)
    )


def without_repeats(
    lines: pd.DataFrame, key: Sequence[str], content: Sequence[str], problems: Problems
) -> pd.DataFrame:
    """The first line of each key. A later one with other `content` is a problem."""
    codes = [_codes(lines[name]) for name in key]
    order = np.lexsort(codes[::-1])
    same = np.ones(max(len(lines) - 1, 0), bool)
    for column in codes:
        ordered = column[order]
        same &= ordered[1:] == ordered[:-1]
    if not same.any():
        return lines
    earlier, later = order[:-1][same], order[1:][same]
    differs = np.zeros(len(later), bool)
    for name in content:
        first, second = np.split(_codes(lines[name].iloc[np.append(earlier, later)]), 2)
        differs |= first != second
    clashes = np.flatnonzero(differs)[np.argsort(later[differs])]
    before = iter(lines.iloc[earlier[clashes[:MOST_OF_A_KIND]]].to_dict("records"))
    problems.flag(
        lines.iloc[later[clashes]],
        np.ones(len(clashes), bool),
        lambda line: _clash(line, next(before), key, content),
    )
    keep = np.ones(len(lines), bool)
    keep[later] = False
    return lines[keep]


def _codes(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return coded(column).codes
    return pd.factorize(column)[0]


def _clash(line: Line, before: Line, key: Sequence[str], content: Sequence[str]) -> str:
    def cell(of: Line, name: str) -> str:
        return "nothing" if pd.isna(of[name]) else shown(of[name])

    name = next((n for n in content if cell(line, n) != cell(before, n)), content[0])
    subject = ", ".join(f"{part} {cell(line, part)}" for part in key if pd.notna(line[part]))
    return (
        f"{subject} has {name} {cell(line, name)} here, "
        f"but {cell(before, name)} in {where(before[FILE], before[ROW])}"
    )


def finished(
    lines: pd.DataFrame, names: Sequence[str], numbers: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The frame that callers get: `names`, as text unless `numbers` gives a type."""
    release_memory()
    numbers = numbers or {}
    columns = {
        name: lines[name].replace(np.inf, 0).astype(numbers[name]).values
        if name in numbers
        else objects(lines[FILE if name == "file" and name not in lines else name])
        for name in names
    }
    # As series, pandas does not go through each text column in search of dates.
    series = {name: pd.Series(c, dtype=c.dtype, copy=False) for name, c in columns.items()}
    return pd.DataFrame(series, copy=False)


def release_memory() -> None:
    """Arrow keeps what it has freed for its own later use, but the next steps need it in Python."""
    pa.default_memory_pool().release_unused()
