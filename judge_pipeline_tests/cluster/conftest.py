"""The deployment in deploy/, started as docs/cluster.md starts it, with two workers."""

import json
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest

from judge_pipeline_tests.cluster.servers import postgres, redis, running, wait_for
from judge_pipeline_tests.harness import ROOT, Project

LEASE_SECONDS = 8
BIN = Path(sys.executable).parent


class Cluster:
    def __init__(self, folder, project, password, stack):
        self.project, self.password = project, password
        self._folder, self._stack = folder, stack
        self.instance = stack.enter_context(dg.DagsterInstance.from_config(str(folder / "deploy")))
        self.workers = {name: self._worker(name) for name in ("one@test", "two@test")}
        self._start("daemon", [BIN / "dagster-daemon", "run"], signal.SIGINT)
        (self.round,) = wait_for(lambda: self.instance.get_dynamic_partitions("rounds"))

    def launch(self):
        tags = json.dumps({"dagster/partition": self.round})
        command = [BIN / "dagster", "job", "launch", "-j", "validate", "--tags", tags]
        subprocess.run(command, cwd=self._folder / "deploy", check=True)
        return self.latest_run()

    def latest_run(self):
        return self.instance.get_runs(limit=1)[0].run_id

    def outcome(self, run):
        wait_for(lambda: self.instance.get_run_by_id(run).is_finished)
        return self.instance.get_run_by_id(run).status.name

    def takers(self, run, step):
        """The worker that took the step, each time that one did."""
        entries = self.instance.all_logs(run, dg.DagsterEventType.ENGINE_EVENT)
        notes = [e.dagster_event.engine_event_data.metadata for e in entries if e.step_key == step]
        return [note["Celery worker"].value for note in notes if "Celery worker" in note]

    def pool_process(self, worker):
        ask = ["inspect", "stats", "--json", "--timeout", "20", "--destination", worker]
        stats = json.loads(subprocess.check_output([*self._celery(), *ask]))
        return stats[worker]["pool"]["processes"][0]

    def stored_text(self):
        """What Dagster keeps of the runs, their snapshots included, and the processes' logs."""
        runs = self.instance.get_runs()
        snapshots = [self.instance.get_job_snapshot(run.job_snapshot_id) for run in runs]
        events = [self.instance.all_logs(run.run_id) for run in runs]
        logs = [log.read_text() for log in self._folder.glob("*.log")]
        return repr([runs, snapshots, events, logs])

    def _celery(self):
        return [BIN / "celery", "--workdir", self._folder / "deploy", "-A", "worker"]

    def _worker(self, name):
        return self._start(name, [*self._celery(), "worker", "-n", name, "-c", "1", "-l", "INFO"])

    def _start(self, name, command, stop=signal.SIGKILL):
        process = running(command, self._folder / f"{name}.log", stop, cwd=self._folder / "deploy")
        return self._stack.enter_context(process)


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
