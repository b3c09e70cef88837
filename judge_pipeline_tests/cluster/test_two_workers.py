"""These share one cluster and one study. The test that kills a whole worker comes last."""

import os
import shutil
import signal
from collections import Counter

from judge_pipeline.orchestration.resources import MOST_STARTS
from judge_pipeline.report.verdict import verdict
from judge_pipeline.study.folder import Study
from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.processes import wait_for
from judge_pipeline_tests.synthetic.make_study import candidate

IN_FLIGHT = 8
TABLES = ("judgments", "probe_judgments", "agreement", "floors", "selection", "criterion_decisions")


def enter(cluster, endpoint, tmp_path, **models):
    """Makes these the only candidates. Returns a copy that has been run locally, and its calls."""
    judges = {name: candidate(model, 1.0, endpoint.url) for name, model in models.items()}
    local = Project(shutil.copytree(cluster.project.folder, tmp_path / "local"))
    local.edit({"candidates": judges, "bias.rows": 4}).run("--round", cluster.round)
    slowly = {name: judge | {"concurrency": IN_FLIGHT} for name, judge in judges.items()}
    cluster.project.edit({"candidates": slowly, "bias.rows": 4})
    return local, endpoint.calls()


def results(project, round_):
    tables = {name: project.sql(f"FROM {name} ORDER BY ALL") for name in TABLES}
    assert all(tables.values())
    return tables | {"verdict": verdict(Study(project.folder), round_)}


def calls_until_under_way(endpoint, model):
    calls = Counter()

    def is_under_way():
        calls.update(endpoint.calls())
        return calls[model] > 2 * IN_FLIGHT

    wait_for(is_under_way)
    return calls


def assert_only_calls_in_flight_were_repeated(calls, needed, model, deaths=1):
    assert not needed - calls
    assert set(calls - needed) <= {model}
    assert calls[model] - needed[model] <= deaths * IN_FLIGHT


def test_two_workers_share_the_candidates_and_match_a_local_run(cluster, endpoint, tmp_path):
    models = {"large": "acc96-ms450", "small": "acc93-specificity62-ms450"}
    local, needed = enter(cluster, endpoint, tmp_path, **models)
    run = cluster.launch()
    assert cluster.outcome(run) == "SUCCESS"
    # Each step outlasts its lease, and is still taken only once.
    takers = [cluster.takers(run, f"holdout_runs__{name}") for name in models]
    assert sorted(takers) == [["one@test"], ["two@test"]]
    assert endpoint.calls() == needed
    assert results(cluster.project, cluster.round) == results(local, cluster.round)
    stored = cluster.stored_text()
    assert "redis://" in stored
    assert cluster.password not in stored


def test_a_killed_step_starts_again_until_the_run_fails_and_is_retried(cluster, endpoint, tmp_path):
    model, step = "acc95-ms900", "holdout_runs__second"
    local, needed = enter(cluster, endpoint, tmp_path, second=model, bystander="acc90")
    run, calls = cluster.launch(), Counter()
    for deaths in range(MOST_STARTS):
        wait_for(lambda deaths=deaths: len(cluster.processes(run, step)) > deaths)
        calls += endpoint.calls()
        calls += calls_until_under_way(endpoint, model)
        os.kill(cluster.processes(run, step)[-1], signal.SIGKILL)
    assert cluster.outcome(run) == "FAILURE"
    assert "This step's process died 3 times" in cluster.stored_text()
    assert cluster.outcome(cluster.launch()) == "SUCCESS"
    assert_only_calls_in_flight_were_repeated(calls + endpoint.calls(), needed, model, MOST_STARTS)
    assert results(cluster.project, cluster.round) == results(local, cluster.round)


def test_the_other_worker_finishes_the_calls_of_a_killed_one(cluster, endpoint, tmp_path):
    model = "acc94-ms200"
    local, needed = enter(cluster, endpoint, tmp_path, third=model)
    run = cluster.launch()
    calls = calls_until_under_way(endpoint, model)
    (worker,) = cluster.takers(run, "holdout_runs__third")
    os.killpg(cluster.workers[worker].pid, signal.SIGKILL)
    assert cluster.outcome(run) == "SUCCESS"
    assert sorted(cluster.takers(run, "holdout_runs__third")) == sorted(cluster.workers)
    assert_only_calls_in_flight_were_repeated(calls + endpoint.calls(), needed, model)
    assert results(cluster.project, cluster.round) == results(local, cluster.round)
