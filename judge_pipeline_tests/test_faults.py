"""Whole runs that meet faults, through both transports."""

import random
import resource
import shutil
import signal
import subprocess
import time

import dagster as dg
import duckdb
import pyarrow.parquet as pq
import pytest

from judge_pipeline.judging import retries, transport
from judge_pipeline.orchestration.definitions import build_definitions
from judge_pipeline.study.folder import Study
from judge_pipeline_tests.harness import COMMAND, Project
from judge_pipeline_tests.judging.asking import MARKER
from judge_pipeline_tests.judging.provider import chat, fault, providing

ROWS, CALLS = 150, 90  # 30 holdout drafts, three runs
LABELS = "SELECT row_id, run_index, criterion, label FROM judgments ORDER BY ALL"
SELECTION = "SELECT candidate, selected, state FROM selection ORDER BY ALL"
both_transports = pytest.mark.parametrize("route", ["openai", "hosted_vllm"])


@pytest.fixture
def study(tmp_path, endpoint, monkeypatch):
    """Makes a study of these judges. In this process, waits are a fiftieth of their length."""
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", retries.FIRST_WAIT_SECONDS / 50)
    monkeypatch.setattr(retries, "LONGEST_BACK_OFF_SECONDS", 0.02)
    monkeypatch.setattr(transport, "_seconds", lambda text: text and float(text) / 50)
    return lambda route="openai", **models: _study(tmp_path / "study", endpoint, route, models)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, running_endpoint):
    project = _study(tmp_path_factory.mktemp("whole"), running_endpoint, "openai", {"one": "acc96"})
    project.run()
    return project


def _study(folder, endpoint, route, models):
    project = Project.synthetic(folder, endpoint, [f"{name}=any:1" for name in models], ROWS)
    names = {f"candidates.{name}.model": f"{route}/{model}" for name, model in models.items()}
    return project.edit(names | {"holdout.tiebreak": 0})


def results(project):
    return project.sql(LABELS), project.sql(SELECTION)


def start(project, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, "run", project.folder], **pipes, **options)


def wait_for_calls(endpoint, process, wanted):
    seen = 0
    while seen < wanted and process.poll() is None:
        time.sleep(0.005)
        seen += len(endpoint.drain())
    return seen


def contents(folder):
    """All that each file holds, with Parquet and DuckDB decompressed."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        yield path.read_bytes().decode("latin-1")
        if path.suffix == ".parquet":
            yield str(pq.ParquetFile(path).read().to_pydict())
        elif path.suffix == ".duckdb":
            with duckdb.connect(path, read_only=True) as db:
                tables = [name for (name,) in db.sql("SHOW TABLES").fetchall()]
                yield from (str(db.table(name).fetchall()) for name in tables)


@both_transports
def test_a_faulty_endpoint_changes_no_label(study, route, unbroken, endpoint):
    project = study(route, one="acc96-busy10-error5-drop2-cut3-wrap20")
    endpoint.drain()
    project.run()
    assert results(project) == results(unbroken)
    assert len(project.sql(LABELS)) == 3 * CALLS
    answered = sum(call["status"] == 200 for call in endpoint.drain())
    assert project.sql("SELECT sum(calls) FROM spend") == [(answered,)]


@both_transports
def test_concurrency_falls_to_what_the_endpoint_takes(study, route, endpoint):
    study(route, one="acc96-slots8-ms100").run()
    refused = sum(call["status"] == 429 for call in endpoint.drain())
    assert 0 < refused < 2 * CALLS


@both_transports
def test_a_denied_key_stops_at_one_call_naming_candidate_and_variable(
    study, route, endpoint, monkeypatch
):
    monkeypatch.setenv("JUDGE_KEY", MARKER)
    project = study(route, locked="denied1").edit({"candidates.locked.api_key_env": "JUDGE_KEY"})
    result = project.run(status=1)
    assert result.says("locked: ") and result.says("Check the key in JUDGE_KEY")
    assert endpoint.calls() == {"denied1": 1}


@both_transports
def test_one_outage_keeps_the_others_work_and_publishes_nothing(study, route, endpoint):
    project = study(route, up="acc96", down="busy100")
    assert project.run(status=1).says(f"down: {route}/busy100: HTTP 429")
    assert endpoint.calls() == {"acc96": CALLS, "busy100": retries.ATTEMPTS}
    assert not (project.folder / "warehouse/judge.duckdb").exists()
    project.edit({"candidates.down.model": f"{route}/acc90"}).run()
    assert endpoint.calls() == {"acc90": CALLS}


def test_replies_cut_short_are_paid_for_and_the_limit_is_named(study):
    project = study(one="cut100").edit({"candidates.one.params": {"max_tokens": 50}})
    assert project.run().says("params.max_tokens (50)")
    assert project.sql("SELECT DISTINCT status, cost > 0 FROM run_records") == [("truncated", True)]
    assert project.sql("SELECT DISTINCT label FROM judgments") == [(None,)]


@both_transports
def test_the_budget_is_checked_before_a_run_and_during_it(study, route, endpoint):
    project = study(route, one="acc96").edit({"budget.round": 0.001})
    assert project.run(status=1).says(f"{CALLS} calls would cost about")
    assert not endpoint.calls()
    with providing() as provider:  # It reasons at length: $1 a call, far above the estimate.
        provider.will(chat(usage={"prompt_tokens": 200, "completion_tokens": 249_950}))
        project.edit({"budget.round": 5.5, "candidates.one.api_base": provider.url})
        assert project.run(status=1).says("$5.00 of $5.50 is spent")
    assert len(provider.sent) == 5


@both_transports
def test_a_key_that_the_endpoint_echoes_is_in_no_file_and_no_output(study, route, monkeypatch):
    def echo(sent):
        key = sent.headers["authorization"]
        answer = f'{{"rationale": "I was sent {key}", "label": "pass"}}'
        names = sent.body["response_format"]["json_schema"]["schema"]["required"]
        return chat("{" + ",".join(f'"{name}": {answer}' for name in names) + "}", model=key)

    monkeypatch.setenv("JUDGE", MARKER)
    with providing() as provider:
        provider.will(lambda sent: fault(400, str(sent.headers)), echo)
        project = study(route, one="judge")
        project.edit(
            {"candidates.one.api_base": provider.url, "candidates.one.api_key_env": "JUDGE"}
        )
        shown = [project.run(status=1), project.run()]
    everything = " ".join([str(shown), *contents(project.folder)])
    assert "I was sent Bearer [key]" in everything and "7f3a9c" not in everything


def test_an_echoed_key_is_in_none_of_dagsters_events_or_logs(study, monkeypatch, capfd):
    monkeypatch.setenv("JUDGE", MARKER)
    project = study("hosted_vllm", one="judge").edit({"candidates.one.api_key_env": "JUDGE"})
    with providing() as provider, dg.DagsterInstance.ephemeral() as instance:
        provider.will(lambda sent: fault(401, sent.headers["authorization"]))
        project.edit({"candidates.one.api_base": provider.url})
        instance.add_dynamic_partitions("rounds", ["2027-Q1"])
        job = build_definitions(Study(project.folder)).resolve_job_def("validate")
        run = job.execute_in_process(None, instance, "2027-Q1", raise_on_error=False)
        events = " ".join(map(dg.serialize_value, instance.all_logs(run.run_id)))
    assert "Bearer [key]" in events and "7f3a9c" not in events + str(capfd.readouterr())


@pytest.mark.parametrize(("route", "kills"), [("openai", 3), ("hosted_vllm", 1)])
def test_a_killed_run_repeats_only_the_calls_in_flight(study, route, kills, unbroken, endpoint):
    project = study(route, one="acc96-ms20").edit({"candidates.one.concurrency": 4})
    endpoint.drain()
    calls = 0
    for wanted in random.Random(1).sample(range(15, 30), kills):
        with start(project) as process:
            calls += wait_for_calls(endpoint, process, wanted)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    project.run()
    assert results(project) == results(unbroken)
    assert CALLS <= calls + len(endpoint.drain()) <= CALLS + 4 * kills


@both_transports
def test_ctrl_c_says_one_line_and_the_next_run_resumes(study, route, endpoint):
    project = study(route, one="acc96-ms50").edit({"candidates.one.concurrency": 8})
    # A test run in the background would pass on its own deafness to Ctrl-C.
    with start(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        calls = wait_for_calls(endpoint, process, 30)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate()
    assert (process.returncode, len(err.splitlines())) == (1, 1) and "interrupted" in err
    project.run()
    assert calls + len(endpoint.drain()) <= CALLS + 8


@pytest.mark.parametrize("most_bytes", [30_000, 200_000], ids=["replies", "database"])
def test_a_full_disk_leaves_the_last_warehouse_whole(unbroken, tmp_path, endpoint, most_bytes):
    project = Project(shutil.copytree(unbroken.folder, tmp_path / "study"))
    project.edit({"candidates.one.model": "openai/acc70", "candidates.one.concurrency": 4})

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    with start(project, preexec_fn=limit) as process:
        _, err = process.communicate()
    assert process.returncode == 1 and "too large" in err and "Traceback" not in err
    assert results(project) == results(unbroken)
    calls = len(endpoint.drain())
    project.run()
    assert project.sql(LABELS) != unbroken.sql(LABELS)
    assert calls > 0 and calls + len(endpoint.drain()) <= CALLS + 4


def test_two_runs_at_once_queue_and_pay_once(study, unbroken, endpoint):
    project = study(one="acc96-ms50").edit({"candidates.one.concurrency": 4})
    endpoint.drain()
    with start(project) as first:
        calls = wait_for_calls(endpoint, first, 1)
        assert project.run().says("waiting for it to finish")
        first.communicate()
    assert (first.returncode, calls + len(endpoint.drain())) == (0, CALLS)
    assert results(project) == results(unbroken)
