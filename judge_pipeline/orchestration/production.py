"""Production as assets: scores for the inbox folder, and the weekly review queue."""

from datetime import UTC, datetime, timedelta

import dagster as dg

from judge_pipeline import operation
from judge_pipeline.orchestration.resources import StudyResource, reported
from judge_pipeline.orchestration.types import frame_metadata, schema_metadata
from judge_pipeline.orchestration.validation import WAREHOUSE
from judge_pipeline.production.judge_in_use import judge_in_use
from judge_pipeline.production.scoring import monday_of
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.production import REVIEW_QUEUE, SCORES

NO_JUDGE = {"skipped": "There is no judge in use yet."}


def weeks_of(study: Study) -> dg.TimeWindowPartitionsDefinition:
    """From the week before the study began, so that its first Monday has a week to look back on."""
    entries = Frozen(study.frozen).entries()
    began = datetime.fromisoformat(entries[0]["at"]) if entries else datetime.now(UTC)
    start = monday_of(began.date() - timedelta(weeks=1))
    return dg.WeeklyPartitionsDefinition(start_date=start, day_offset=1, end_offset=1)


def production_assets(loaded: Study) -> list[dg.AssetsDefinition]:
    @dg.asset(deps=[WAREHOUSE], group_name="production", metadata=schema_metadata(SCORES))
    def scores(
        context: dg.AssetExecutionContext, study: StudyResource
    ) -> dg.MaterializeResult[None]:
        """One row per draft in the inbox folder and criterion, from the judge in use."""
        with reported(context):
            files = study.read()
            if judge_in_use(files) is None:
                return dg.MaterializeResult(metadata=NO_JUDGE)
            done = operation.score_inbox(files)
            routes = {f"route {route}": count for route, count in done.routes.items()}
            return dg.MaterializeResult(metadata={"calls": done.quote.calls, **routes})

    @dg.asset(
        deps=[scores],
        partitions_def=weeks_of(loaded),
        group_name="production",
        description=REVIEW_QUEUE.description,
        metadata=schema_metadata(REVIEW_QUEUE),
    )
    def review_queue(
        context: dg.AssetExecutionContext, study: StudyResource
    ) -> dg.MaterializeResult[None]:
        with reported(context):
            files = study.read()
            if judge_in_use(files) is None:
                return dg.MaterializeResult(metadata=NO_JUDGE)
            sheet = files.warehouse / "review_sheets" / f"{context.partition_key}.xlsx"
            queue = operation.queue(files, context.partition_key, sheet)
            return dg.MaterializeResult(
                metadata=frame_metadata(queue) | {"sheet": dg.MetadataValue.path(sheet)}
            )

    return [scores, review_queue]
