"""Calibration of the agreement figures, the floors, regressions and the early stop."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import krippendorff
import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score

from benchmarks.calibration.harness import Case
from benchmarks.calibration.rounds import drafts_of, gold_of, noisy, study
from judge_pipeline.analysis.cells import Cells, Panel, panels
from judge_pipeline.analysis.regressions import Change, frozen_changes
from judge_pipeline.decision.early_stop import is_hopeless
from judge_pipeline.decision.floors import state_against
from judge_pipeline.stats.alpha import krippendorff_alpha
from judge_pipeline.stats.estimate import ONE_SIDED, Estimate
from judge_pipeline.stats.kappa import Confusion, bootstrap_confusion
from judge_pipeline.stats.paired import paired
from judge_pipeline.stats.shares import gap, share

POPULATION = 400_000  # true values come from a draw this large, through other libraries
FIVE_POINT = (0.1, 0.15, 0.3, 0.3, 0.15)
LOOK_EVERY = 25


class Sample(NamedTuple):
    gold: np.ndarray  # rows by labels, as are the two judges' shares of their runs
    judged: np.ndarray
    rival: np.ndarray
    weights: np.ndarray
    groups: np.ndarray | None

    def hits(self, judged: np.ndarray) -> np.ndarray:
        return (self.gold * judged).sum(axis=1)

    @property
    def offsets(self) -> np.ndarray:
        return (self.judged - self.gold) @ np.arange(self.gold.shape[1])


@dataclass(frozen=True)
class World:
    """Judges that miss some drafts for good (`error`), and slip in single runs (`flip`)."""

    name: str
    prevalence: tuple[float, ...] = (0.4, 0.6)
    error: float = 0.15
    runs: int = 1
    flip: float = 0
    heavy: float = 0  # the share of drafts that weigh more
    heavier: float = 4
    harder: float = 1.5
    group: int = 1
    alike: float = 0  # the chance that a draft has its group's gold label and errors

    def draw(self, rng: np.random.Generator, rows: int) -> Sample:
        truth = rng.choice(len(self.prevalence), rows, p=self.prevalence)
        heavy = rng.random(rows) < self.heavy
        weights = np.where(heavy, self.heavier * rng.uniform(0.5, 1.5, rows), 1)
        error = self.error * np.where(heavy, self.harder, 1)
        one_hot = np.eye(len(self.prevalence))
        judged, rival = (
            np.mean([one_hot[self.slip(rng, view, self.flip)] for _ in range(self.runs)], axis=0)
            for view in (self.slip(rng, truth, error), self.slip(rng, truth, error * 1.3))
        )
        if self.group == 1:
            return Sample(one_hot[truth], judged, rival, weights, None)
        groups = np.arange(rows) // self.group
        like = np.where(rng.random(rows) < self.alike, groups * self.group, np.arange(rows))
        return Sample(one_hot[truth[like]], judged[like], rival[like], weights, groups)

    def slip(self, rng: np.random.Generator, steps: np.ndarray, chance: object) -> np.ndarray:
        """Move some labels, mostly one step and mostly upwards, bouncing off the scale's ends."""
        top = len(self.prevalence) - 1
        moves = rng.choice([1, -1, 2, -2], len(steps), p=[0.55, 0.3, 0.1, 0.05]).clip(-top, top)
        moves = np.where((steps + moves < 0) | (steps + moves > top), -moves, moves)
        return np.where(rng.random(len(steps)) < chance, steps + moves, steps)

    def ratings(self, rng: np.random.Generator, rows: int) -> np.ndarray:
        """Rows by labels: counts from three raters, the third of whom labels half of the rows."""
        truth = rng.choice(len(self.prevalence), rows, p=self.prevalence)
        one_hot = np.eye(len(self.prevalence), dtype=int)
        first, second, third = (one_hot[self.slip(rng, truth, self.error / 2)] for _ in range(3))
        return first + second + third * (rng.random((rows, 1)) < 0.5)


PLAIN = World("binary, 85% agreement")
REPEATS = World("three runs that mostly repeat their errors", error=0.12, runs=3, flip=0.05)
WEIGHTS = World("a quarter of drafts weigh 4 times as much", heavy=0.25)
SKEWED = World(
    "a tenth weigh 10 times as much, with 4 times the errors",
    error=0.1,
    heavy=0.1,
    heavier=10,
    harder=4,
)
RARE = World("95% of drafts pass", prevalence=(0.05, 0.95), error=0.07)
GRADED = World("five-point scale", FIVE_POINT, error=0.4)
GRADED_MIX = World("five-point scale, runs and weights", FIVE_POINT, 0.3, 3, 0.1, heavy=0.25)
GROUPS = (
    World("groups of four that mostly err together", group=4, alike=0.7),
    World(
        "groups of five that often err together, three runs", runs=3, flip=0.03, group=5, alike=0.5
    ),
    World("groups of four that err apart", group=4),
)
WORLDS = (PLAIN, REPEATS, WEIGHTS, SKEWED, RARE, GRADED, GRADED_MIX, *GROUPS)


@cache
def truths(world: World) -> dict[str, float]:
    rng = np.random.default_rng(1)
    everyone = world.draw(rng, POPULATION)
    mean = partial(np.average, weights=everyone.weights)
    table = (everyone.gold.T * everyone.weights) @ everyone.judged
    gold, judged = np.indices(table.shape).reshape(2, -1)
    kappa = partial(cohen_kappa_score, gold, judged, sample_weight=table.ravel())
    repeated = np.repeat([gold, judged], table.ravel().astype(int), axis=1)
    level = "ordinal" if len(table) > 2 else "nominal"
    counts = world.ratings(rng, POPULATION)
    return {
        "Share": mean(everyone.hits(everyone.judged)),
        "Kappa": kappa(),
        "Weighted kappa": kappa(weights="quadratic"),
        "Spearman": spearmanr(*repeated).statistic,
        "Mean offset": mean(everyone.offsets),
        "Paired difference": mean(everyone.hits(everyone.judged - everyone.rival)),
        "Alpha": krippendorff.alpha(value_counts=counts, level_of_measurement=level),
        "Gap between shares": 0,
    }


def _share(world: World, rng: np.random.Generator, rows: int, level: float = 0.95) -> Estimate:
    sample = world.draw(rng, rows)
    return share(sample.hits(sample.judged), sample.weights, world.runs, level, sample.groups)


def _confusion(world: World, rng: np.random.Generator, rows: int) -> Confusion:
    sample = world.draw(rng, rows)
    return bootstrap_confusion(
        sample.gold, sample.judged, sample.weights, rng=rng, groups=sample.groups
    )


def _offset(world: World, rng: np.random.Generator, rows: int) -> Estimate:
    sample = world.draw(rng, rows)
    return paired(sample.offsets, sample.weights, groups=sample.groups).interval()


def _difference(world: World, rng: np.random.Generator, rows: int) -> Estimate:
    sample = world.draw(rng, rows)
    differences = sample.hits(sample.judged - sample.rival)
    return paired(differences, sample.weights, groups=sample.groups).interval()


def _alpha(world: World, rng: np.random.Generator, rows: int) -> Estimate:
    return krippendorff_alpha(world.ratings(rng, rows), True, rng).alpha


def _gap(world: World, rng: np.random.Generator, rows: int) -> Estimate:
    return gap(_share(world, rng, rows // 4), _share(world, rng, rows - rows // 4))


Interval = Callable[[World, np.random.Generator, int], Estimate]
INTERVALS: dict[str, tuple[Interval, tuple[World, ...]]] = {
    "Share": (_share, WORLDS),
    "Kappa": (lambda *given: _confusion(*given).kappa(), WORLDS),
    "Weighted kappa": (lambda *given: _confusion(*given).weighted_kappa(), (GRADED, GRADED_MIX)),
    "Spearman": (lambda *given: _confusion(*given).spearman(), (RARE, GRADED, GRADED_MIX)),
    "Alpha": (_alpha, (PLAIN, RARE, GRADED)),
    "Mean offset": (_offset, (RARE, GRADED, GRADED_MIX)),
    "Paired difference": (_difference, (PLAIN, REPEATS, WEIGHTS, SKEWED, RARE, *GROUPS)),
    "Gap between shares": (_gap, (PLAIN, REPEATS)),
}


def covers(method: str, world: World, rng: np.random.Generator, rows: int) -> dict:
    found = INTERVALS[method][0](world, rng, rows)
    if np.isnan(found.estimate):
        return {}
    return {"coverage": found.low <= truths(world)[method] <= found.high}


def clears_floor(world: World, rng: np.random.Generator, rows: int) -> dict:
    """Leaves out the condition on kappa, which can only make clearing rarer."""
    found, truth = _share(world, rng, rows, ONE_SIDED), truths(world)["Share"]
    return {
        "false alarms": state_against(truth, found) == "cleared",
        "power": state_against(truth - 0.10, found) == "cleared",
    }


def fails_floor(world: World, rng: np.random.Generator, rows: int) -> dict:
    found = _share(world, rng, rows, ONE_SIDED)
    return {"false alarms": state_against(truths(world)["Share"], found) == "failed"}


@cache
def _panels(rows: int) -> list[Panel]:
    settings = study({"a": {}, "b": {}, "c": {}}, ["judge"])
    truth = dict.fromkeys(settings.criteria, np.arange(rows) % 2)
    return panels(settings, drafts_of(rows), gold_of(truth))


def _judge(panel: Panel, rng: np.random.Generator, accuracy: float, *runs: float) -> Cells:
    """Each run repeats the judge's view of a draft with its own chance."""
    view = noisy(rng, panel.gold.argmax(axis=1), accuracy)
    counts = sum(np.eye(3)[noisy(rng, view, steadiness)] for steadiness in runs)
    return Cells("judge", panel, np.arange(len(view)), counts)


def regresses(drop: float, rng: np.random.Generator, rows: int) -> dict:
    changes = []
    for panel, loss in zip(_panels(rows), (drop, 0, 0), strict=True):
        now, then = (_judge(panel, rng, right, 0.97, 0.97, 0.97) for right in (0.92 - loss, 0.92))
        changes.append(Change(now, then, then))
    fell = {row["criterion"] for row in frozen_changes(changes) if row["verdict"] == "regressed"}
    return {"power": fell == {"a"}} if drop else {"false alarms": bool(fell)}


def stops(accuracy: float, rng: np.random.Generator, rows: int) -> dict:
    panel = _panels(rows)[0]
    run, looks = _judge(panel, rng, accuracy, 1), range(LOOK_EVERY, rows + 1, LOOK_EVERY)
    stopped = any(is_hopeless(run.where(run.rows < seen), len(looks)) for seen in looks)
    return {"power" if accuracy < panel.criterion.floor else "false alarms": stopped}


CASES = [
    *(
        Case(method, world.name, partial(covers, method, world))
        for method, (_, worlds) in INTERVALS.items()
        for world in worlds
    ),
    *(
        Case("Floor cleared", f"{w.name}; power 10 points above", partial(clears_floor, w))
        for w in (PLAIN, REPEATS, WEIGHTS, SKEWED, RARE, *GROUPS)
    ),
    *(
        Case("Floor failed", w.name, partial(fails_floor, w))
        for w in (PLAIN, REPEATS, WEIGHTS, SKEWED, RARE, *GROUPS)
    ),
    Case("Regression", "an equally good noisy judge, three criteria", partial(regresses, 0)),
    Case("Regression", "a 15-point drop, found on its criterion alone", partial(regresses, 0.15)),
    Case("Early stop", "a judge at its floor of 80%", partial(stops, 0.8)),
    Case("Early stop", "a judge at 65% against a floor of 80%", partial(stops, 0.65)),
]
