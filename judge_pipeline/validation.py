"""Validates a study from Python, as `judge-pipeline run` does."""

from collections.abc import Collection

from judge_pipeline.pipeline import opening, wording
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.running import update
from judge_pipeline.report.refresh import refresh
from judge_pipeline.storage.lock import locked
from judge_pipeline.study.folder import Study
from judge_pipeline.warehouse.publish import publish


def validate(
    study: Study,
    round_name: str | None = None,
    *,
    refreeze: bool = False,
    same_meaning: Collection[str] = (),
    relabelled: Collection[str] = (),
) -> tuple[Engine, list[str]]:
    """Returns the engine, whose `frame(name)` gives any table, and the steps that were remade."""
    with locked(study):
        round_ = Round(study, round_name)
        if refreeze or same_meaning or relabelled:
            round_.require_open()
        wording.carry_over(round_, same_meaning, "same_meaning", "reworded, with the same meaning.")
        wording.carry_over(round_, relabelled, "relabelled", "reworded, and labelled anew.")
        if refreeze:
            opening.refreeze(round_)
        engine = Engine(round_)
        made = update(engine, engine.steps.values())
        publish(engine)
        refresh(study)
    return engine, made
