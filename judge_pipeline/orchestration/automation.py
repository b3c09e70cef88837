"""Jobs, schedules and sensors. None of them spends anything without `automation: true`."""

from datetime import UTC, datetime, timedelta

import dagster as dg

from judge_pipeline import operation
from judge_pipeline.errors import PipelineError
from judge_pipeline.orchestration.resources import StudyResource
from judge_pipeline.orchestration.validation import MAY_SPEND, ROUNDS, WAREHOUSE, published_version
from judge_pipeline.pipeline.asking import total
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.running import plan
from judge_pipeline.production.judge_in_use import judge_in_use
from judge_pipeline.production.scoring import monday_of
from judge_pipeline.storage.files import digest, file_digest, now
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.study.folder import quarter_of
from judge_pipeline.warehouse.publish import is_published

PRODUCTION = dg.AssetSelection.groups("production")
VALIDATE = dg.define_asset_job(
    "validate",
    dg.AssetSelection.all() - PRODUCTION,
    description="One round, through to the report.",
)
SCORE_INBOX = dg.define_asset_job("score_inbox", ["scores"], description="Scores new drafts.")
BUILD_QUEUE = dg.define_asset_job("build_queue", ["review_queue"], description="One week's queue.")
JOBS = [VALIDATE, SCORE_INBOX, BUILD_QUEUE]
OFF = "study.yaml does not say `automation: true`."
UNDER_WAY = [dg.DagsterRunStatus[s] for s in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]
# A run that was killed with its machine stays "started" for ever.
ABANDONED_AFTER = timedelta(hours=6)
Launch = dg.RunRequest | dg.SkipReason


def schedules(automation: bool) -> list[dg.ScheduleDefinition]:
    status = dg.DefaultScheduleStatus["RUNNING" if automation else "STOPPED"]

    @dg.schedule(cron_schedule="0 6 1 1,4,7,10 *", job=VALIDATE, default_status=status)
    def quarterly_round(context: dg.ScheduleEvaluationContext, study: StudyResource) -> Launch:
        """Opens the new quarter's round: the frozen holdout again, and a fresh slice."""
        files, name = study.read(), quarter_of(context.scheduled_execution_time)
        if not files.settings.automation:
            return dg.SkipReason(OFF)
        if any(opened >= name for opened in Frozen(files.frozen).rounds()):
            return dg.SkipReason(f"{name}, or a later round, is already open.")
        context.instance.add_dynamic_partitions(str(ROUNDS.name), [name])
        return dg.RunRequest(run_key=name, partition_key=name)

    @dg.schedule(cron_schedule="0 6 * * 1", job=BUILD_QUEUE, default_status=status)
    def weekly_queue(context: dg.ScheduleEvaluationContext) -> Launch:
        """Builds the review queue of the week just ended. It makes no call."""
        week = monday_of(context.scheduled_execution_time.date() - timedelta(weeks=1))
        return dg.RunRequest(run_key=week, partition_key=week)

    return [quarterly_round, weekly_queue]


@dg.sensor(job=VALIDATE, default_status=dg.DefaultSensorStatus.RUNNING)
def study_edits(context: dg.SensorEvaluationContext, study: StudyResource) -> Launch:
    """Re-materialises what an edit made stale, and records in Dagster what the CLI has made."""
    try:
        engine = Engine(Round(study.read(), dry=True))
        round_ = engine.round
        names = sorted({*round_.frozen.rounds(), round_.name})
        context.instance.add_dynamic_partitions(str(ROUNDS.name), names)
        since = datetime.now(UTC) - ABANDONED_AFTER
        if context.instance.get_runs_count(dg.RunsFilter(statuses=UNDER_WAY, created_after=since)):
            return dg.SkipReason("A run is under way.")
        return _answer_to_edits(context, engine)
    except PipelineError as error:
        return dg.SkipReason(str(error))


def _answer_to_edits(context: dg.SensorEvaluationContext, engine: Engine) -> Launch:
    round_, settings = engine.round, engine.round.settings
    is_done = not engine.out_of_date() and is_published(engine)
    version = published_version(engine)
    # Each state of the study is acted on once, so a run that fails is not repeated at every tick.
    state = digest([engine.code_versions(), settings.budget, settings.automation, version, is_done])
    if state == context.cursor:
        return dg.SkipReason("Nothing has changed since the last look.")
    context.update_cursor(state)
    if is_done and _recorded_version(context.instance) == version:
        return dg.SkipReason("Everything is up to date.")
    if not settings.automation and round_.name not in round_.frozen.rounds():
        return dg.SkipReason(f"No round is open yet, and {OFF}")
    quote = total(plan(engine).quotes)
    if quote.calls and not settings.automation:
        return dg.SkipReason(f"{quote.calls:,} calls are due, and {OFF}")
    round_.budget.approve(quote)
    tags = {MAY_SPEND: str(settings.automation).lower()}
    return dg.RunRequest(partition_key=round_.name, tags=tags)


def _recorded_version(instance: dg.DagsterInstance) -> str | None:
    records = instance.fetch_materializations(WAREHOUSE, limit=1).records
    event = records[0].asset_materialization if records else None
    return (event.tags or {}).get("dagster/data_version") if event else None


@dg.sensor(job=SCORE_INBOX, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox_arrivals(study: StudyResource) -> Launch:
    """Scores the inbox folder when its files change."""
    files = study.read()
    if not files.settings.automation:
        return dg.SkipReason(OFF)
    waiting = operation.inbox(files)
    if not waiting or judge_in_use(files) is None:
        return dg.SkipReason("The inbox is empty, or there is no judge in use.")
    # A new month, or a new budget, lets a run that the budget stopped go on.
    state = [[*map(file_digest, waiting)], now()[:7], files.settings.budget.scoring]
    return dg.RunRequest(run_key=digest(state))
