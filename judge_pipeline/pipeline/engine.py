"""Knows which steps are out of date and why, and brings a step up to date."""

from collections.abc import Callable, Iterable
from inspect import signature
from typing import NamedTuple, TypeVar

import pandas as pd

from judge_pipeline.errors import BadInputError, IncompleteError
from judge_pipeline.judging.judge import Judge
from judge_pipeline.pipeline.graph import graph, members
from judge_pipeline.pipeline.partitions import Partitions
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.sources import FROZEN, Sources
from judge_pipeline.pipeline.step import Computation, Noted, Step
from judge_pipeline.storage.files import digest

T = TypeVar("T")
NEVER_MADE = "not made yet"


class CheckError(BadInputError):
    """A blocking check found problems, so its table was not stored."""

    def __init__(self, check: str, problems: list[str]) -> None:
        super().__init__(*(f"Check {check} failed: {problem}." for problem in problems))
        self.check = check


class Staleness(NamedTuple):
    """`changed` names what differs from when it was made; `waits`, stale steps that it needs."""

    changed: list[str]
    waits: list[str]


class Engine:
    """The CLI and Dagster both work through this, so either picks up where the other left off."""

    def __init__(self, round_: Round) -> None:
        self.round = round_
        self.steps = graph(round_.settings)
        self.partitions = Partitions(round_)
        self.sources = Sources(round_)
        self.trained: dict[str, Judge] = {}  # so that a classifier learns once for all its steps

    def frame(self, name: str) -> pd.DataFrame:
        """A step's table as it is stored, or all candidates' tables of one family."""
        steps = [self.steps[member] for member in members(self.steps, name)]
        frames = [self.partitions.frame(step.name, step.table) for step in steps]
        return frames[0] if len(frames) == 1 else steps[0].table.stack(frames)

    def changes(self, step: Step) -> list[str]:
        """What the step was made from that is no longer so. A closed round never changes."""
        if self.round.is_closed:
            return []
        stamp = self.partitions.stamp(step.name)
        if stamp is None:
            return [NEVER_MADE]
        then, today = stamp.sources, self._made_from(step)
        return [name for name in today | then if then.get(name) != today.get(name)]

    def out_of_date(self) -> dict[str, Staleness]:
        """The one planning function. It reads the files' footers and computes no table."""
        stale: dict[str, Staleness] = {}
        for step in self.steps.values():
            waits = [name for name in step.needs if name in stale]
            changed = [c for c in self.changes(step) if c.removesuffix(" table") not in waits]
            if changed or waits:
                stale[step.name] = Staleness(changed, waits)
        return stale

    def require(self, names: Iterable[str]) -> None:
        """Refuses to build on steps that are out of date."""
        stale = self.out_of_date()
        if behind := [name for name in names if name in stale]:
            causes = sorted({cause for step in stale.values() for cause in step.changed})
            raise IncompleteError(
                f"Out of date in {self.round.name}: {', '.join(behind)} ({', '.join(causes)}). "
                "Materialise all assets, after Reload definitions if the study was edited, or "
                "use `judge-pipeline run`."
            )

    def compute(self, step: Computation) -> None:
        self.keep(step, self.call(step.compute))

    def keep(self, step: Step, made: pd.DataFrame | Noted) -> None:
        """Stores a step's table, unless it breaks its declaration or a blocking check."""
        frame, notes = made if isinstance(made, Noted) else (made, ())
        table = step.table.to_arrow(frame)
        del made, frame  # With millions of labels, each copy counts.
        frame = step.table.from_arrow(table)
        for check in step.checks:
            if check.blocking and (problems := self.call(check.find, **{step.name: frame})):
                raise CheckError(check.name, problems)
        self.partitions.store(step.name, table, Noted(frame, notes), self._made_from(step))

    def upstream(self, names: Iterable[str]) -> list[Step]:
        """These steps and all that come before them, in order."""
        wanted = set(names)
        for step in reversed(self.steps.values()):
            if step.name in wanted:
                wanted.update(step.needs, step.after)
        return [step for step in self.steps.values() if step.name in wanted]

    def code_versions(self) -> dict[str, str]:
        """Each takes in those upstream, since Dagster's staleness is not transitive."""
        versions: dict[str, str] = {}
        for step in self.steps.values():
            own = [self.sources[n] for n in ("code", *step.reads) if not n.startswith(FROZEN)]
            versions[step.name] = digest([own, [versions[name] for name in step.needs]])
        return versions

    def _made_from(self, step: Step) -> dict[str, str]:
        parts = {name: self.sources[name] for name in ("code", *step.reads)}
        stamps = {name: self.partitions.stamp(name) for name in step.needs}
        return parts | {f"{name} table": s.content for name, s in stamps.items() if s}

    def call(self, function: Callable[..., T], **given: object) -> T:
        """Calls a step's function, or a check's, with what its parameters name."""
        given |= {"settings": self.round.settings, "round_": self.round}
        names = signature(function).parameters
        return function(**{n: given[n] if n in given else self.frame(n) for n in names})
