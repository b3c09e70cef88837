"""materialize.py ROUND: runs the `validate` job on the instance in DAGSTER_HOME."""

import sys

import dagster as dg

from judge_pipeline.orchestration.definitions import build_definitions, named_study
from judge_pipeline.orchestration.validation import ROUNDS

with dg.DagsterInstance.get() as instance:
    instance.add_dynamic_partitions(str(ROUNDS.name), [sys.argv[1]])
    job = build_definitions(named_study()).resolve_job_def("validate")
    job.execute_in_process(instance=instance, partition_key=sys.argv[1])
