"""Runs the Dagster UI and daemon on a study, and reloads them when it is edited."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from judge_pipeline.errors import BadInputError, IncompleteError
from judge_pipeline.study.folder import STUDY_VARIABLE, Study

HOST = "127.0.0.1"
LOCATION = "judge_pipeline.orchestration.definitions"
INSTANCE = "telemetry:\n  enabled: false\nnux:\n  enabled: false\n"
LOOK_SECONDS = 1


def serve(study: Study, port: int) -> None:
    with socket.socket() as probe:
        if probe.connect_ex((HOST, port)) == 0:
            raise BadInputError(f"Port {port} is in use. Choose another with --port.")
    environment = os.environ | {
        STUDY_VARIABLE: str(study.folder.resolve()),
        "DAGSTER_HOME": os.environ.get("DAGSTER_HOME") or str(_home(study)),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        # Its advice to use `dg dev` is for projects that are laid out for `dg`.
        "PYTHONWARNINGS": "ignore:Function `dev_command` is superseded",
    }
    command = [sys.executable, "-m", "dagster", "dev", "-m", LOCATION, "-h", HOST, "-p", str(port)]
    page = f"http://{HOST}:{port}/locations/{LOCATION}/jobs/validate"
    print(f"Starting Dagster; Ctrl-C stops it. Materialize all at {page}", flush=True)
    # A shell's background job ignores SIGINT, and Dagster would then ignore SIGTERM as well.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with subprocess.Popen(command, env=environment, cwd=environment["DAGSTER_HOME"]) as dagster:
        try:
            _reload_on_edits(study, dagster, port)
        except KeyboardInterrupt:
            dagster.terminate()
            return
    raise IncompleteError(f"Dagster stopped with status {dagster.returncode}.")


def _home(study: Study) -> Path:
    """Outside `warehouse/`, which may be deleted while the UI is open."""
    home = study.folder.resolve() / ".dagster"
    if not (home / "dagster.yaml").exists():
        home.mkdir(exist_ok=True)
        (home / ".gitignore").write_text("*\n")
        (home / "dagster.yaml").write_text(INSTANCE)
    return home


def _reload_on_edits(study: Study, dagster: subprocess.Popen[bytes], port: int) -> None:
    from dagster_graphql import DagsterGraphQLClient, DagsterGraphQLClientError

    loaded = _modified(study)
    while dagster.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            dagster.wait(LOOK_SECONDS)
        # The server may be starting, or a file half saved; the next look tries again.
        with suppress(DagsterGraphQLClientError, OSError):
            if (seen := _modified(study)) != loaded:
                DagsterGraphQLClient(HOST, port).reload_repository_location(LOCATION)
                loaded = seen


def _modified(study: Study) -> dict[Path, int]:
    own = (study.frozen, study.warehouse)
    top = [path for path in study.folder.glob("[!.]*") if path not in own]
    files = [file for path in top for file in (path.iterdir() if path.is_dir() else [path])]
    return {file: file.lstat().st_mtime_ns for file in files}
