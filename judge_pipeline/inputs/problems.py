"""What is wrong with the user's files, gathered so that it can all be said at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from judge_pipeline.errors import BadInputError

FILE, ROW = "_file", "_row"
MOST_OF_A_KIND = 20
LONGEST_SHOWN = 60
Line = Mapping[Any, Any]


def where(file: str, row: int | None) -> str:
    return f"{file}, row {row}" if row else file


def shown(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "...")


class Problems:
    """Messages that each name a file, a row and a cause. `unread`: some file was not read whole."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        self.unread = False

    def add(self, file: str, row: int | None, cause: str) -> None:
        self.messages.append(f"{where(file, row)}: {cause}")

    def flag(self, lines: pd.DataFrame, bad: ArrayLike, cause: Callable[[Line], str]) -> None:
        """Reports the `bad` lines. One fault repeated all down a file does not hide the others."""
        places = np.flatnonzero(bad)
        if not len(places):
            return
        for line in lines.iloc[places[:MOST_OF_A_KIND]].to_dict("records"):
            self.add(line[FILE], line[ROW], cause(line))
        if len(places) > MOST_OF_A_KIND:
            self.messages[-1] += f" (and {len(places) - MOST_OF_A_KIND:,} more like this)"

    def require(self, lines: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
        """The lines that have all of `names`; the others are reported."""
        for name in names:
            empty = lines[name].isna()
            self.flag(lines, empty, f"{name} is empty".format)
            lines = lines[~empty] if empty.any() else lines
        return lines

    def raise_any(self) -> None:
        if self.messages:
            raise BadInputError(*dict.fromkeys(self.messages))
