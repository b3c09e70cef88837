"""Starts servers on 127.0.0.1, waits for them and stops them."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

HOST = "127.0.0.1"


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


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def dagster_ui_answers(port):
    with suppress(OSError), urlopen(f"http://{HOST}:{port}/server_info") as reply:
        return b"dagster_version" in reply.read()
    return False
