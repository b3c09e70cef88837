"""What every section needs: studies to work on, a timed process, and a table."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.speed.endpoint import Endpoint, Traffic
from judge_pipeline_tests.harness import COMMAND, ROOT, Project
from judge_pipeline_tests.synthetic.make_study import DEFAULT_JUDGES

PROGRAMS = Path(__file__).with_name("programs")
USUAL_ROWS = 3000
BASELINE = "import dagster, pandas"
Size = TypeVar("Size")


class UnmeasuredError(Exception):
    """A process failed, or did other work than was meant, so its time would mislead."""


class Sample(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    traffic: Traffic
    out: str

    def cells(self) -> dict[str, str]:
        return {
            "wall s": f"{self.seconds:.2f}",
            "CPU s": f"{self.cpu_seconds:.2f}",
            "peak MB": f"{self.megabytes:,.0f}",
            "calls": f"{self.traffic.calls:,}",
        }


@dataclass
class Bench:
    scratch: Path
    endpoint: Endpoint
    quick: bool

    def size(self, full: Size, quick: Size) -> Size:
        return quick if self.quick else full

    def study(
        self, name: str, judges: Sequence[str] = DEFAULT_JUDGES, rows: int | None = None
    ) -> Project:
        """The synthetic study with no probes or outcomes, and a budget that stops nothing."""
        rows = rows or self.size(USUAL_ROWS, 150)
        project = Project.synthetic(self.scratch / name, self.endpoint, judges, rows)
        return project.edit({"budget.round": 1e6, "budget.scoring": 1e6})

    def time(self, *command: object, times: int = 1, **variables: str) -> Sample:
        """A whole process; of several `times`, the one with the median wall time."""
        samples = [self._sample(command, variables) for _ in range(self.size(times, 1))]
        return sorted(samples, key=lambda sample: sample.seconds)[len(samples) // 2]

    def cli(self, *arguments: object, times: int = 1) -> Sample:
        return self.time(*COMMAND, *arguments, times=times)

    def python(self, *arguments: object, times: int = 1, **variables: str) -> Sample:
        return self.time(sys.executable, *arguments, times=times, **variables)

    def baseline(self) -> Sample:
        return self.python("-c", BASELINE, times=5)

    def _sample(self, command: Sequence[object], variables: Mapping[str, str]) -> Sample:
        words, usage = [str(word) for word in command], self.scratch / "usage.json"
        # Little is inherited, so that no key, proxy or setting of the user's plays a part.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "PYTHONPATH": str(ROOT),
            **variables,
        }
        self.endpoint.drain()
        done = subprocess.run(
            [sys.executable, PROGRAMS / "stopwatch.py", usage, *words],
            cwd=self.scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            said = (done.stdout + done.stderr)[-2000:]
            raise UnmeasuredError(f"`{' '.join(words)}` exited with {done.returncode}:\n{said}")
        return Sample(*json.loads(usage.read_text()), self.endpoint.drain(), done.stdout)


def repeat_rows(source: Path, target: Path, copies: int) -> None:
    """Repeats a synthetic CSV file. Each copy has its own ids and texts, and the same truth."""
    header, _, rows = source.read_text().partition("\n")
    with target.open("w") as file:
        print(header, file=file)
        for copy in range(copies):
            file.write(rows.replace("h-", f"h{copy}-").replace("Try K", f"Try {copy} K"))


def table(rows: Sequence[Mapping[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    rule = ["---", *["---:"] * (len(columns) - 1)]
    lines = [columns, rule, *([row.get(column, "") for column in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def against_baseline(baseline: Sample, samples: Mapping[str, Sample]) -> str:
    named = {f'`python -c "{BASELINE}"`': baseline, **samples}
    return table(
        [
            {"command": name, **s.cells(), "wall / import's": f"{s.seconds / baseline.seconds:.2f}"}
            for name, s in named.items()
        ]
    )
