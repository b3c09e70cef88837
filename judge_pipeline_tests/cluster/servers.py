"""Throw-away Postgres and Redis on free loopback ports, each behind a password."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from judge_pipeline_tests.processes import HOST, free_port, running, wait_for

INSTALL = "is not installed: apt-get install postgresql redis-server"


@contextmanager
def postgres(password, log):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    assert programs, f"Postgres {INSTALL}"
    # Postgres refuses to run as root, and no other user can enter pytest's own folders.
    user = "postgres" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())
        Path(folder, "password").write_text(password)
        owner, port = {"user": user, "cwd": folder}, free_port()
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
    port = free_port()
    serve = f"redis-server --bind {HOST} --port {port} --requirepass {password}".split()
    with running([*serve, "--save", ""], log, cwd=log.parent):
        wait_for(lambda: "Ready to accept connections" in log.read_text(), 30)
        yield f"redis://:{password}@{HOST}:{port}/0"
