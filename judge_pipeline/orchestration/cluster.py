"""The code location for several machines: each step is a task for a Celery worker."""

import dagster as dg
from dagster_celery import celery_executor

from judge_pipeline.orchestration.definitions import build_definitions, named_study

REDIS_VARIABLE = "JUDGE_PIPELINE_REDIS_URL"


@dg.definitions
def definitions() -> dg.Definitions:
    # Given as a variable's name, the password in its value is never stored with a run.
    redis = {"env": REDIS_VARIABLE}
    executor = celery_executor.configured({"broker": redis, "backend": redis})
    return build_definitions(named_study(), executor=executor)
