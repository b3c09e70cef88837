"""The code location: the study that JUDGE_PIPELINE_STUDY names, or else the example."""

import os
from pathlib import Path

import dagster as dg

from judge_pipeline.orchestration import automation
from judge_pipeline.orchestration.production import production_assets
from judge_pipeline.orchestration.resources import PartitionIOManager, StudyResource
from judge_pipeline.orchestration.validation import validation_assets
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.study.folder import EXAMPLE, STUDY_VARIABLE, Study


def build_definitions(
    study: Study, executor: dg.ExecutorDefinition | None = None
) -> dg.Definitions:
    """Given an `executor`, each candidate's calls become an op that can run anywhere."""
    output = str(study.output.resolve()) if study.output else None
    resource = StudyResource(folder=str(study.folder.resolve()), output=output)
    engine = Engine(Round(study, dry=True))
    return dg.Definitions(
        assets=[*validation_assets(engine, executor is not None), *production_assets(study)],
        jobs=automation.JOBS,
        schedules=automation.schedules(study.settings.automation),
        sensors=[automation.study_edits, automation.inbox_arrivals],
        resources={"study": resource, "io_manager": PartitionIOManager(study=resource)},
        # A process for each step would take longer to start than most steps take to run.
        executor=executor or dg.in_process_executor,
    )


def named_study() -> Study:
    folder = os.environ.get(STUDY_VARIABLE)
    return Study(Path(folder)) if folder else Study(EXAMPLE, output=Path("warehouse"))


@dg.definitions
def definitions() -> dg.Definitions:
    return build_definitions(named_study())
