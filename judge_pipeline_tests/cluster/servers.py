"""Throw-away Postgres and Redis on free loopback ports, each behind a password."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

HOST = "127.0.0.1"
INSTALL = "is not installed: apt-get install postgresql redis-server"


def wait_for(condition, seconds=600):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(1)
    return value


@contextmanager
def running(command, log, stop=signal.SIGKILL, **options):
    """A process that is stopped, with all that it started, however the block ends."""
    with (
        log.open("a") as out,
        subprocess.Popen(command, stdout=out, stderr=out, process_group=0, **options) as process,
    ):
        try:
            yield process
        finally:
            process.send_signal(stop)
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def postgres(password, log):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    assert programs, f"Postgres {INSTALL}"
    # Postgres refuses to run as root, and no other user can enter pytest's own folders.
    user = "postgres" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())
        Path(folder, "password").write_text(password)
        owner, port = {"user": user, "cwd": folder}, _free_port()
        create = "-D data -U judge -A scram-sha-256 --pwfile password -E UTF8 --no-sync"
        subprocess.run([programs / "initdb", *create.split()], check=True, **owner)
        serve = [programs / "postgres", *f"-D data -h {HOST} -p {port} -k {folder} -F".split()]
        is_ready = [programs / "pg_isready", "-q", "-h", HOST, "-p", str(port)]
        with running(serve, log, signal.SIGINT, **owner):
            wait_for(lambda: subprocess.call(is_ready) == 0, 30)
            yield f"postgresql+psycopg2://judge:{password}@{HOST}:{port}/postgres"


@contextmanager
def redis(password, log):
    assert shutil.which("redis-server"), f"Redis {INSTALL}"
    port = _free_port()
    serve = f"redis-server --bind {HOST} --port {port} --requirepass {password}".split()
    with running([*serve, "--save", ""], log, cwd=log.parent):
        wait_for(lambda: "Ready to accept connections" in log.read_text(), 30)
        yield f"redis://:{password}@{HOST}:{port}/0"


def _free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]
