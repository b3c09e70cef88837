"""Work on the reader's lines that several kinds of file share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judge_pipeline.inputs.problems import FILE, MOST_OF_A_KIND, ROW, Line, Problems, shown, where


def recoded(column: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    """A categorical column with `change` made once to each distinct value."""
    changed = pd.Categorical([change(value) or None for value in column.cat.categories] + [None])
    return pd.Series(changed.take(column.cat.codes.to_numpy()), column.index)


def objects(column: pd.Series) -> NDArray[np.object_]:
    """A text column with None for what is missing. Equal values share one string."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return np.where(column.isna(), np.array(None), column.to_numpy(object))
    distinct = np.append(column.cat.categories.to_numpy(object), np.array(None))
    return distinct[column.cat.codes.to_numpy()]


def or_file_name(lines: pd.DataFrame, name: str) -> pd.Series:
    """The column `name`, with the name of the file where it is empty."""
    stems = recoded(lines[FILE], lambda path: PurePosixPath(path).stem)
    people = lines[name].cat.categories.union(stems.cat.categories)
    return lines[name].cat.set_categories(people).fillna(stems.cat.set_categories(people))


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
        column = _codes(lines[name])
        differs |= column[earlier] != column[later]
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
        return column.cat.codes.to_numpy()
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
    numbers = numbers or {}
    columns = {
        name: lines[name].replace(np.inf, 0).astype(numbers[name]).array
        if name in numbers
        else objects(lines[FILE if name == "file" and name not in lines else name])
        for name in names
    }
    return pd.DataFrame(columns, pd.RangeIndex(len(lines)), copy=False)
