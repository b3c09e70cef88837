"""What a calibration case is, and how its replicates become a row of the table."""

import importlib
import pkgutil
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from judge_pipeline.stats.estimate import Estimate

Measure = Literal["coverage", "false alarms", "power"]
Replicate = Callable[[np.random.Generator, int], Mapping[Measure, bool]]

TARGETS: dict[Measure, tuple[float, float]] = {
    "coverage": (0.92, 0.98),
    "false alarms": (0.0, 0.07),
    "power": (0.0, 1.0),  # reported at the stated effect, with no target
}
SIZES = (100, 300)


@dataclass(frozen=True)
class Case:
    """A method of the product in one simulated world.

    `replicate(rng, rows)` draws one data set, calls the product, and says what happened, such as
    `{"coverage": low <= truth <= high}`. It leaves a measure out when there was no estimate.
    """

    method: str
    world: str
    replicate: Replicate


class Result(NamedTuple):
    """How often one measure of a case came true at one size."""

    case: Case
    measure: Measure
    rows: int
    rate: float
    replicates: int

    def meets_target(self, standard_errors: float = 0) -> bool:
        """A short run is allowed some standard errors of its own chance beyond the target."""
        low, high = TARGETS[self.measure]
        below, above = (np.sqrt(end * (1 - end) / self.replicates) for end in (low, high))
        return bool(low - standard_errors * below <= self.rate <= high + standard_errors * above)


def covers(interval: Estimate, truth: float) -> dict[Measure, bool]:
    """Whether the interval holds the truth; nothing, if there is no estimate."""
    if np.isnan(interval.estimate):
        return {}
    return {"coverage": interval.low <= truth <= interval.high}


def all_cases() -> list[Case]:
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [importlib.import_module(f"{__package__}.{n}") for n in names if n != "__main__"]
    return [case for module in modules for case in getattr(module, "CASES", ())]


def run(case: Case, rows: int, replicates: int, seed: int = 0) -> list[Result]:
    """Seeded by the case's own name, so that adding a case changes no other."""
    rng = np.random.default_rng([seed, rows, zlib.crc32(f"{case.method} {case.world}".encode())])
    seen: dict[Measure, list[bool]] = {}
    for _ in range(replicates):
        for measure, happened in case.replicate(rng, rows).items():
            seen.setdefault(measure, []).append(happened)
    return [Result(case, m, rows, float(np.mean(hits)), len(hits)) for m, hits in seen.items()]


def markdown(results: Iterable[Result]) -> str:
    """One line per case and measure, one column per size. A missed target is in bold."""
    cells: dict[tuple[str, str, str], dict[int, str]] = {}
    for result in results:
        rate = f"{result.rate:.1%}" if result.meets_target() else f"**{result.rate:.1%}**"
        key = (result.case.method, result.case.world, result.measure)
        cells.setdefault(key, {})[result.rows] = rate
    header = ["Method", "Simulated world", "Measure", *(f"{rows} rows" for rows in SIZES)]
    body = [[*key, *(rates.get(rows, "") for rows in SIZES)] for key, rates in cells.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *body])
