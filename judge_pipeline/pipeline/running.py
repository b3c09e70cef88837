"""Runs the steps that are out of date in this process, or only works out what they would cost."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from judge_pipeline.inputs.paths import KINDS
from judge_pipeline.judging.budget import Quote
from judge_pipeline.pipeline.asking import ask, quotes
from judge_pipeline.pipeline.engine import NEVER_MADE, Engine, Staleness
from judge_pipeline.pipeline.step import Computation, Judging, Step


class Plan(NamedTuple):
    stale: dict[str, Staleness]
    quotes: dict[Judging, Quote]


def update(engine: Engine, steps: Iterable[Step]) -> list[str]:
    """Remakes those of `steps` whose sources changed, and returns their names."""
    _check_inputs(engine)
    made = []
    for _, group in groupby(steps, key=lambda step: step.family):
        due = [step for step in group if engine.changes(step)]
        if asked := [step for step in due if isinstance(step, Judging)]:
            ask(engine, asked)
        for step in due:
            if isinstance(step, Computation):
                engine.compute(step)
            made.append(step.name)
    return made


def plan(engine: Engine) -> Plan:
    """Works out the free steps before the calls in memory, so the round must be a dry one."""
    assert engine.round.frozen.dry
    found = engine.out_of_date()
    _check_inputs(engine)
    calls = [name for name, step in engine.steps.items() if isinstance(step, Judging)]
    previewed = {}
    for step in engine.upstream([*calls, "label_needs"]):
        if (
            isinstance(step, Computation)
            and step.name in found
            and (changed := engine.changes(step))
        ):
            stale = engine.out_of_date()
            if not stale[step.name].waits:
                engine.compute(step)
                previewed[step.name] = Staleness(changed, [])
    stale = engine.out_of_date() | previewed
    return Plan({name: stale[name] for name in engine.steps if name in stale}, quotes(engine))


def _check_inputs(engine: Engine) -> None:
    """If any file is to be read, all are, so that every problem is listed at once."""
    changed = {cause for why in engine.out_of_date().values() for cause in why.changed}
    if changed & {*KINDS, NEVER_MADE}:
        engine.round.data.check()
