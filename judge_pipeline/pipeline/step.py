"""A step: a plain function that makes one table, and what it is made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import NamedTuple

import pandas as pd

from judge_pipeline.tables.declaration import Table

CONTEXT = ("settings", "round_")


class Noted(NamedTuple):
    """A step's frame, with remarks that belong beside the verdict."""

    frame: pd.DataFrame
    notes: Sequence[str]


class Check(NamedTuple):
    """`find` takes frames by name, as a step does, and returns the problems that it finds."""

    find: Callable[..., list[str]]
    blocking: bool = True

    @property
    def name(self) -> str:
        return self.find.__name__


@dataclass(frozen=True, kw_only=True)
class Step:
    """`needs` are the steps whose content it depends on; `after`, those that merely come first.

    `reads` names the parts of the study that it depends on (see `sources`).
    """

    name: str
    table: Table
    group: str
    description: str
    needs: tuple[str, ...]
    reads: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()

    @property
    def family(self) -> str:
        """Its name without any candidate's. The steps of one family run side by side."""
        return self.name.partition("/")[0]


@dataclass(frozen=True, kw_only=True)
class Computation(Step):
    """Costs nothing. `compute` gets `settings`, `round_` and frames by its parameters' names."""

    compute: Callable[..., pd.DataFrame | Noted]


@dataclass(frozen=True, kw_only=True)
class Judging(Step):
    """One candidate's answers to the table of questions for one `purpose`."""

    candidate: str
    purpose: str
    questions: str
    may_stop: bool


def frames_wanted(function: Callable[..., object]) -> list[str]:
    return [name for name in signature(function).parameters if name not in CONTEXT]
