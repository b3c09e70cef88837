"""The deployment in deploy/, started by the commands of docs/cluster.md, with two workers."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest

from judge_pipeline_tests.cluster.servers import postgres, redis
from judge_pipeline_tests.harness import ROOT, Project
from judge_pipeline_tests.manual import CLUSTER_PAGE, commands
from judge_pipeline_tests.processes import dagster_ui_answers, free_port, running, wait_for

LEASE_SECONDS = 8
WORKER, CD, DAEMON, WEBSERVER, LAUNCH, _ = commands(CLUSTER_PAGE)


class Cluster:
    def __init__(self, folder, project, password, stack):
        self.project, self.password = project, password
        self._folder, self._stack = folder, stack
        self._home = os.path.expandvars(CD[1])
        self.instance = stack.enter_context(dg.DagsterInstance.from_config(self._home))
        self.workers = {
            name: self._start(name, [*WORKER, "-n", name, "--concurrency", "1", "-l", "INFO"])
            for name in ("one@test", "two@test")
        }
        self._start("daemon", DAEMON, signal.SIGINT)
        port = free_port()
        self._start("webserver", [*WEBSERVER, "--port", str(port)])
        wait_for(lambda: dagster_ui_answers(port))
        (self.round,) = wait_for(lambda: self.instance.get_dynamic_partitions("rounds"))

    def launch(self):
        words = [word.replace("2027-Q1", self.round) for word in LAUNCH]
        subprocess.run(as_typed(words), cwd=self._home, check=True)
        return self.instance.get_runs(limit=1)[0].run_id

    def outcome(self, run):
        wait_for(lambda: self.instance.get_run_by_id(run).is_finished)
        return self.instance.get_run_by_id(run).status.name

    def takers(self, run, step):
        """The worker that took the step, each time that one did."""
        entries = self.instance.all_logs(run, dg.DagsterEventType.ENGINE_EVENT)
        notes = [e.dagster_event.engine_event_data.metadata for e in entries if e.step_key == step]
        return [note["Celery worker"].value for note in notes if "Celery worker" in note]

    def processes(self, run, step):
        """The process that started the step, each time that one did."""
        starts = self.instance.all_logs(run, dg.DagsterEventType.STEP_START)
        return [start.dagster_event.pid for start in starts if start.step_key == step]

    def stored_text(self):
        """What Dagster keeps of the runs, their snapshots included, and the processes' logs."""
        runs = self.instance.get_runs()
        snapshots = [self.instance.get_job_snapshot(run.job_snapshot_id) for run in runs]
        events = [self.instance.all_logs(run.run_id) for run in runs]
        logs = [log.read_text() for log in self._folder.glob("*.log")]
        return repr([runs, snapshots, events, logs])

    def _start(self, name, words, stop=signal.SIGKILL):
        process = running(as_typed(words), self._folder / f"{name}.log", stop, cwd=self._home)
        return self._stack.enter_context(process)


def as_typed(words):
    """What a shell would run, with the environment activated."""
    program, *arguments = [os.path.expandvars(word) for word in words if word != "&"]
    return [Path(sys.executable).with_name(program), *arguments]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, running_endpoint):
    folder, password = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    project = Project.synthetic(folder / "study", running_endpoint)
    with ExitStack() as stack:
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        database = stack.enter_context(postgres(password, folder / "postgres.log"))
        queue = stack.enter_context(redis(password, folder / "redis.log"))
        for name, value in {
            "DAGSTER_HOME": shutil.copytree(ROOT / "deploy", folder / "deploy"),
            "JUDGE_PIPELINE_STUDY": project.folder,
            "JUDGE_PIPELINE_POSTGRES_URL": database,
            "JUDGE_PIPELINE_REDIS_URL": queue,
            "JUDGE_PIPELINE_LEASE_SECONDS": LEASE_SECONDS,
        }.items():
            environment.setenv(name, str(value))
        # Celery would prefer these to the test's own Redis.
        for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
            environment.delenv(f"CELERY_{name}", raising=False)
        yield Cluster(folder, project, password, stack)
