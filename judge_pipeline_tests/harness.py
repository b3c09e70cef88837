"""A synthetic study on disk, and the loopback endpoint that counts what it is asked."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import duckdb

from judge_pipeline.cli import execute
from judge_pipeline_tests.synthetic.make_study import DEFAULT_JUDGES, make_study

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "judge_pipeline"]


class Endpoint:
    def __init__(self, url, log):
        self.url, self._log = url, log

    def drain(self):
        """The requests made since the last look."""
        text = self._log.read()
        while text and not text.endswith("\n"):  # The endpoint is in the middle of a line.
            text += self._log.readline()
        return [json.loads(line) for line in text.splitlines()]

    def calls(self):
        """How many of those each model got."""
        return Counter(request["model"] for request in self.drain())


@contextmanager
def serving(folder):
    log = Path(folder) / "endpoint.log"
    command = [sys.executable, "-m", "judge_pipeline_tests.synthetic.standin", "--log", log]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            url = server.stdout.readline().strip()
            with log.open() as lines:
                yield Endpoint(url, lines)
        finally:
            server.terminate()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def says(self, words):
        """Whether either stream holds `words`, however its lines were wrapped."""
        return words in " ".join(f"{self.out} {self.err}".split())


def command(*arguments):
    """Runs the command line in this process."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = execute([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


class Project:
    """A study's folder, as a user handles it."""

    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def synthetic(cls, folder, endpoint, judges=DEFAULT_JUDGES, rows=500):
        """With no probes or outcomes: a fifth of `rows`, up to 300, is asked three times."""
        make_study(Path(folder), endpoint.url, judges, rows)
        return cls(folder).edit({"bias.rows": 0, "data.outcomes": None})

    def edit(self, changes):
        """Sets dotted keys in study.yaml; `...` removes one."""
        path = self.folder / "study.yaml"
        settings = json.loads(path.read_text())
        for dotted, value in changes.items():
            *parents, key = dotted.split(".")
            section = settings
            for parent in parents:
                section = section.setdefault(parent, {})
            section[key] = value
            if value is ...:
                del section[key]
        path.write_text(json.dumps(settings, indent=1))
        return self

    def do(self, name, *arguments, status=0):
        result = command(name, self.folder, *arguments)
        assert result.status == status, result
        return result

    def run(self, *arguments, status=0):
        return self.do("run", *arguments, status=status)

    def sql(self, query, *parameters):
        with duckdb.connect(self.folder / "warehouse/judge.duckdb", read_only=True) as db:
            return db.execute(query, parameters).fetchall()
