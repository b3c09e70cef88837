"""A Celery worker for the pipeline's steps: `celery --workdir deploy --app worker worker`."""

import os
import time
from functools import lru_cache
from typing import Any

from celery.signals import heartbeat_sent, task_prerun
from celery.worker.state import reserved_requests
from dagster._core.definitions.reconstruct import ReconstructableJob
from dagster_celery.app import app

# This also imports the pipeline once, before the worker forks the processes that run steps.
from judge_pipeline.orchestration.cluster import REDIS_VARIABLE

LEASE_SECONDS = int(os.environ.get("JUDGE_PIPELINE_LEASE_SECONDS", "60"))

app.conf.update(
    broker_url=os.environ[REDIS_VARIABLE],
    result_backend=os.environ[REDIS_VARIABLE],
    # A step stays in Redis until it is done. Otherwise it would be lost with its worker, and the
    # run would wait for it for ever.
    task_acks_late=True,
    # A step whose process dies goes back to the queue. If Celery reported it as failed instead,
    # Dagster would start no more steps, yet wait for ever for the other candidates'.
    task_reject_on_worker_lost=True,
    # A worker takes no step that it cannot start, so that candidates spread over the workers.
    worker_prefetch_multiplier=1,
    broker_transport_options={
        "visibility_timeout": LEASE_SECONDS,
        "unacked_mutex_expire": LEASE_SECONDS,
        "unacked_restore_interval": 5,
        "unacked_restore_throttle": 1,
    },
)


@heartbeat_sent.connect
def renew_leases(**_: object) -> None:
    """Restarts the visibility timeout of this worker's steps, every two seconds.

    Celery never does, so the timeout would have to outlast the slowest candidate's calls, and a
    dead worker's steps would wait that long too.
    """
    for message in [request.message for request in reserved_requests]:
        with message.channel.conn_or_acquire() as redis:
            taken_at = {message.delivery_tag: time.time()}
            redis.zadd(message.channel.unacked_index_key, taken_at, xx=True)


@task_prerun.connect
def follow_edits(kwargs: dict[str, Any], **_: object) -> None:
    """Dagster keeps definitions for a process's life, and would not know of a new candidate."""
    _reload_once(kwargs["execute_step_args_packed"]["pipeline_run_id"])


@lru_cache(maxsize=1)
def _reload_once(run_id: str) -> None:
    ReconstructableJob.get_repository_definition.cache_clear()
    ReconstructableJob.get_definition.cache_clear()
