"""Each step of a round as an asset, then the warehouse and the report."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby

import dagster as dg
import pandas as pd

from judge_pipeline.errors import IncompleteError, PipelineError
from judge_pipeline.orchestration.resources import StudyResource, reported
from judge_pipeline.orchestration.types import (
    dagster_type,
    frame_metadata,
    schema_metadata,
    verbatim,
)
from judge_pipeline.pipeline.asking import ask
from judge_pipeline.pipeline.engine import CheckError, Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Computation, Judging, Step
from judge_pipeline.report.page import charts_markdown
from judge_pipeline.report.refresh import refresh
from judge_pipeline.report.verdict import verdict
from judge_pipeline.storage.files import digest
from judge_pipeline.storage.lock import locked
from judge_pipeline.warehouse.publish import publish

ROUNDS = dg.DynamicPartitionsDefinition(name="rounds")
WAREHOUSE = dg.AssetKey("warehouse")
MAY_SPEND = "judge-pipeline/may-spend"  # a run tagged "false" makes no call
Events = Iterator[dg.Output[pd.DataFrame] | dg.AssetCheckResult]


def validation_assets(engine: Engine, op_per_candidate: bool) -> list[dg.AssetsDefinition]:
    """Candidates overlap inside one op, unless an executor can spread ops over workers."""
    versions = engine.code_versions()
    ops = groupby(
        engine.steps.values(),
        key=lambda step: _output(step) if op_per_candidate else step.family,
    )
    steps = [_asset(name, list(members), versions) for name, members in ops]
    return [*steps, *_publishing(engine, digest(versions))]


def published_version(engine: Engine) -> str:
    """The data version of the warehouse: the round's tables as they were last published."""
    round_ = engine.round
    return digest([round_.name, round_.frozen.published(round_.name).get("tables")])


def _asset(name: str, steps: Sequence[Step], versions: dict[str, str]) -> dg.AssetsDefinition:
    upstream = {_output(s): {_key(name) for name in (*s.needs, *s.after)} for s in steps}

    @dg.multi_asset(
        name=name,
        outs={
            _output(step): dg.AssetOut(
                key=_key(step.name),
                dagster_type=dagster_type(step.table),
                description=step.description,
                group_name=step.group,
                code_version=versions[step.name],
                metadata=schema_metadata(step.table),
                kinds={"parquet"},
                is_required=False,
            )
            for step in steps
        },
        deps=set().union(*upstream.values()),
        internal_asset_deps=upstream,
        check_specs=[
            dg.AssetCheckSpec(
                check.name,
                asset=_key(s.name),
                description=check.find.__doc__,
                blocking=check.blocking,
            )
            for s in steps
            for check in s.checks
        ],
        partitions_def=ROUNDS,
        can_subset=True,
    )
    def materialise(context: dg.AssetExecutionContext, study: StudyResource) -> Events:
        with reported(context):
            engine = study.engine(context.run.run_id, context.partition_key)
            selected = [s.name for s in steps if _key(s.name) in context.selected_asset_keys]
            yield from _update(context, engine, selected)
            for step in steps:
                yield from _check_results(context, engine, step)

    return materialise


def _update(context: dg.AssetExecutionContext, engine: Engine, names: list[str]) -> Events:
    """Every selected output is emitted, remade or not: a skipped one would skip all downstream."""
    if gone := [name for name in names if name not in engine.steps]:
        raise IncompleteError(f"{gone[0]} is no longer in the study. Reload definitions.")
    steps = [engine.steps[name] for name in names]
    engine.require(name for step in steps for name in (*step.needs, *step.after))
    due = [step for step in steps if engine.changes(step)]
    failure = None
    try:
        if asked := [step for step in due if isinstance(step, Judging)]:
            ask(engine, asked, may_spend=context.run.tags.get(MAY_SPEND) != "false")
        for step in due:
            if isinstance(step, Computation):
                with locked(engine.round.study):
                    engine.compute(step)
    except PipelineError as error:
        failure = error
    for step in steps:
        if not engine.changes(step):
            yield _stored(engine, step, is_new=step in due)
        elif isinstance(failure, CheckError):
            yield _result(step, failure.check, list(failure.problems))
    if failure:
        raise failure


def _stored(engine: Engine, step: Step, is_new: bool) -> dg.Output[pd.DataFrame]:
    stamp = engine.partitions.stamp(step.name)  # None in a round closed before the step existed
    frame = engine.frame(step.name) if stamp else step.table.frame()
    metadata = frame_metadata(frame) | {"recomputed": is_new}
    if stamp and stamp.notes:
        metadata["notes"] = verbatim("\n".join(stamp.notes))
    version = dg.DataVersion(stamp.content if stamp else "absent")
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):  # on data_version
        return dg.Output(frame, _output(step), metadata=metadata, data_version=version)


def _check_results(context: dg.AssetExecutionContext, engine: Engine, step: Step) -> Events:
    for check in step.checks:
        if dg.AssetCheckKey(_key(step.name), check.name) in context.selected_asset_check_keys:
            # Today's study says nothing of a closed round, whose blocking checks held at the time.
            is_past = engine.round.is_closed and (
                check.blocking or not engine.partitions.stamp(step.name)
            )
            yield _result(step, check.name, [] if is_past else engine.call(check.find))


def _result(step: Step, check: str, problems: list[str]) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        passed=not problems,
        asset_key=_key(step.name),
        check_name=check,
        metadata={"problems": verbatim("\n".join(problems[:50]))} if problems else None,
    )


def _publishing(loaded: Engine, version: str) -> list[dg.AssetsDefinition]:
    needed = {name for step in loaded.steps.values() for name in (*step.needs, *step.after)}
    ends = [_key(name) for name in loaded.steps if name not in needed]

    @dg.asset(deps=ends, code_version=version, group_name="publishing", kinds={"duckdb"})
    def warehouse(
        context: dg.AssetExecutionContext, study: StudyResource
    ) -> dg.MaterializeResult[None]:
        """Every round in `judge.duckdb`. Refuses while the open round is out of date."""
        with reported(context):
            engine = Engine(Round(study.read()))
            publish(engine)
            return _published(engine, path=dg.MetadataValue.path(engine.round.study.database))

    @dg.asset(deps=[warehouse], code_version=version, group_name="publishing", kinds={"html"})
    def report(
        context: dg.AssetExecutionContext, study: StudyResource
    ) -> dg.MaterializeResult[None]:
        """The verdict as one page, `report.html`. Refuses while the open round is out of date."""
        with reported(context):
            engine = Engine(Round(study.read()))
            files = engine.round.study
            publish(engine)
            refresh(files)
            charts = dg.MetadataValue.md(charts_markdown(files.database))
            return _published(engine, path=dg.MetadataValue.path(files.report), charts=charts)

    return [warehouse, report]


def _published(engine: Engine, **metadata: dg.MetadataValue[str]) -> dg.MaterializeResult[None]:
    text = verbatim(verdict(engine.round.study, engine.round.name))
    version = dg.DataVersion(published_version(engine))
    return dg.MaterializeResult(metadata={"verdict": text, **metadata}, data_version=version)


def _key(name: str) -> dg.AssetKey:
    """In one part, since the graph shows only a key's last."""
    return dg.AssetKey(name.replace("/", "__"))


def _output(step: Step) -> str:
    return _key(step.name).to_user_string()
