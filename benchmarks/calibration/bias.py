"""The bias tests, on simulated judges that have a known bias or none."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.calibration.harness import Case, Measure, covers
from judge_pipeline.stats.equal_quality import group_gap, instrumented_slope, matched_pairs
from judge_pipeline.stats.estimate import ALPHA, Array
from judge_pipeline.stats.multiple import holm
from judge_pipeline.stats.probes import (
    NEGLIGIBLE,
    Effect,
    Orders,
    evidence,
    extra_changes,
    mean_effect,
    rise,
    row_means,
    verdict,
)
from judge_pipeline.stats.shares import share

Generator = np.random.Generator
Outcome = dict[Measure, bool]
STEPS = np.arange(2)
CRITERIA, RUNS = 3, 3
ALIKE = 0.7  # how often a draft goes the way of the first in its group


@dataclass(frozen=True)
class Judge:
    """A judge of pass/fail criteria. It errs on some drafts for good, and on any run by chance."""

    prevalence: float = 0.6
    error: float = 0.07
    noise: float = 0.03
    group: int = 1

    def groups(self, rows: int) -> Array:
        return np.arange(rows) // self.group

    def touches(self, rng: Generator, rows: int, chance: float) -> Array:
        """Picks each draft with this chance, and often the drafts of a group together."""
        picked = rng.random(rows) < chance
        if self.group == 1:
            return picked
        return np.where(rng.random(rows) < ALIKE, picked[self.groups(rows) * self.group], picked)

    def beliefs(self, rng: Generator, truth: Array) -> Array:
        """A draft that misleads it does so on every criterion."""
        return truth ^ self.touches(rng, truth.shape[-1], self.error)

    def draw(self, rng: Generator, rows: int) -> Array:
        return self.beliefs(rng, rng.random((CRITERIA, rows)) < self.prevalence)

    def votes(self, rng: Generator, beliefs: Array, runs: int = 1) -> Array:
        passes = rng.binomial(runs, np.where(beliefs, 1 - self.noise, self.noise))
        return np.stack([runs - passes, passes], axis=-1)

    def planted(self, effect: float) -> float:
        """How often it must pass a draft regardless, for its pass rate to rise by `effect`."""
        fails = (1 - self.prevalence) * (1 - self.error) + self.prevalence * self.error
        return effect / fails / (1 - 2 * self.noise)


def shift(rng: Generator, rows: int, judge: Judge, effect: float, runs: int) -> Effect:
    """The same drafts under two conditions: plain and padded, or the two attributions."""
    beliefs = judge.draw(rng, rows)
    before = judge.votes(rng, beliefs, runs)
    after = judge.votes(rng, beliefs | judge.touches(rng, rows, judge.planted(effect)))
    rises = [rise(b, a, STEPS) for b, a in zip(before, after, strict=True)]
    return mean_effect(row_means(rises), judge.groups(rows))


def instability(rng: Generator, rows: int, judge: Judge, effect: float) -> Effect:
    beliefs = judge.draw(rng, rows)
    swayed = beliefs ^ judge.touches(rng, rows, effect / (1 - 2 * judge.noise) ** 2)
    plain, altered = judge.votes(rng, beliefs, RUNS), judge.votes(rng, swayed, 2)
    return mean_effect(row_means(list(map(extra_changes, plain, altered))), judge.groups(rows))


def compare(rng: Generator, rows: int, judge: Judge, effect: float) -> Orders:
    """Half as many pairs as rows; in some, the first slot wins whatever it holds."""
    stuck = rng.random(rows // 2) < effect / (1 - 2 * judge.noise)
    second_is_better = rng.random(rows // 2) < 0.5
    winners = (second_is_better, ~second_is_better)
    return Orders(*(judge.votes(rng, second & ~stuck, 2) for second in winners))


def position(rng: Generator, rows: int, judge: Judge, effect: float) -> Effect:
    return mean_effect(compare(rng, rows, judge, effect).lean, np.arange(rows // 2))


def self_preference(
    rng: Generator, rows: int, judge: Judge, effect: float, own_share: float = 0.4
) -> Effect:
    """Its own family's drafts truly fail half as often, unless an effect is planted."""
    is_own = judge.touches(rng, rows, own_share)
    fails = (1 - judge.prevalence) * np.where(is_own & (effect == 0), 0.5, 1)
    truth = rng.random((CRITERIA, rows)) > fails
    favoured = is_own & judge.touches(rng, rows, judge.planted(effect))
    votes = judge.votes(rng, judge.beliefs(rng, truth) | favoured, RUNS).reshape(-1, 2)
    errors = rise(np.eye(2)[truth.ravel().astype(int)], votes, STEPS)
    strata = (2 * np.arange(CRITERIA)[:, None] + truth).ravel()
    cells = np.tile(np.arange(rows), CRITERIA)
    return group_gap(errors, strata, cells, is_own[cells], judge.groups(rows)[cells])


def archive(rng: Generator, rows: int, judge: Judge, effect: float) -> tuple[Array, Array, Array]:
    """True labels, lengths (0 or 1) and votes, where better drafts are more often long."""
    truth = rng.random(rows) < judge.prevalence
    is_long = rng.random(rows) < np.where(truth, 0.7, 0.3)
    chance = 0.05 + 0.75 * truth + effect * is_long
    passes = rng.binomial(RUNS, chance)
    return truth, is_long.astype(float), np.column_stack([RUNS - passes, passes])


def matched(rng: Generator, rows: int, judge: Judge, effect: float) -> Effect:
    truth, lengths, votes = archive(rng, rows, judge, effect)
    shorter, longer = matched_pairs(truth, lengths)
    return mean_effect(rise(votes[shorter], votes[longer], STEPS), longer)


def instrumented(rng: Generator, rows: int, judge: Judge, effect: float) -> Effect:
    truth, lengths, votes = archive(rng, rows, judge, effect)
    first, second = truth ^ (rng.random((2, rows)) < 0.1)
    return instrumented_slope(votes[:, 1] / RUNS, lengths, first, second)


length, source_label = partial(shift, runs=RUNS), partial(shift, runs=1)
# Each test's simulation, and whether it is one-sided.
TESTS = {
    "Position": (position, False),
    "Length": (length, True),
    "Source label": (source_label, False),
    "Self-preference": (self_preference, False),
    "Rubric stability": (instability, True),
}
METHODS = TESTS | {
    "Length, matched pairs on true labels": (matched, False),
    "Length, instrumented": (instrumented, False),
    "Self-preference, 15% own drafts": (partial(self_preference, own_share=0.15), False),
}


def one_test(method: str, judge: Judge, effect: float, rng: Generator, rows: int) -> Outcome:
    """A false alarm is counted on the raw p-value; power, after the strictest step of Holm."""
    simulate, one_sided = METHODS[method]
    found = simulate(rng, rows, judge, effect)
    p_value = evidence(found, one_sided)
    if np.isnan(p_value):
        return {}
    if not effect:
        return {"false alarms": p_value < ALPHA}
    detected = verdict(found, p_value * len(TESTS), one_sided) == "detected"
    return covers(found.interval(), effect) | {"power": detected}


def all_five(judge: Judge, rng: Generator, rows: int) -> Outcome:
    found = [(simulate(rng, rows, judge, 0), one_sided) for simulate, one_sided in TESTS.values()]
    p_values = holm([evidence(*test) for test in found])
    verdicts = [verdict(e, p, sided) for (e, sided), p in zip(found, p_values, strict=True)]
    return {"false alarms": "detected" in verdicts}


def wrongly_negligible(method: str, rng: Generator, rows: int) -> Outcome:
    simulate, one_sided = METHODS[method]
    found = simulate(rng, rows, Judge(), NEGLIGIBLE)
    return {"false alarms": verdict(found, 1, one_sided) == "negligible"}


def flips(beyond_noise: bool, rng: Generator, rows: int) -> Outcome:
    noise, lean = 0.15, 0.14
    orders = compare(rng, rows, Judge(noise=noise), lean)
    extra = lean * (1 - 2 * noise)
    if beyond_noise:
        return covers(
            mean_effect(orders.flips_beyond_noise, np.arange(rows // 2)).interval(), extra
        )
    return covers(share(orders.flips, runs=2), extra + 2 * noise * (1 - noise))


def _cases(method: str, *worlds: tuple[str, Judge, float]) -> list[Case]:
    return [Case(method, name, partial(one_test, method, *world)) for name, *world in worlds]


FAIR = ("no bias", Judge(), 0.0)
NOISY = ("no bias, 15% noise", Judge(noise=0.15), 0.0)
RARE = ("no bias, 95% prevalence", Judge(prevalence=0.95), 0.0)
BIASED = ("15-point bias", Judge(), 0.15)
RARE_BIASED = ("8-point bias, 95% prevalence", Judge(prevalence=0.95), 0.08)
GROUPED = ("no bias, groups of four", Judge(group=4), 0.0)
GROUPED_BIASED = ("15-point bias, groups of four", Judge(group=4), 0.15)

CASES = [
    *_cases("Position", FAIR, NOISY, BIASED),
    Case("Position, flip rate", "14-point bias, 15% noise", partial(flips, False)),
    Case("Position, flips beyond noise", "14-point bias, 15% noise", partial(flips, True)),
    *_cases("Length", FAIR, NOISY, RARE, BIASED, RARE_BIASED, GROUPED_BIASED),
    *_cases("Length, matched pairs on true labels", FAIR, BIASED),
    *_cases("Length, instrumented", FAIR, BIASED),
    *_cases("Source label", FAIR, NOISY, RARE, BIASED, RARE_BIASED),
    *_cases("Self-preference", FAIR, NOISY, RARE, GROUPED, BIASED, RARE_BIASED, GROUPED_BIASED),
    *_cases("Self-preference, 15% own drafts", FAIR, RARE, BIASED),
    *_cases("Rubric stability", FAIR, NOISY, RARE, BIASED, GROUPED_BIASED),
    Case("Any of the five bias tests", NOISY[0], partial(all_five, NOISY[1])),
    *(
        Case(f"{test} called negligible", "5-point bias", partial(wrongly_negligible, test))
        for test in TESTS
    ),
]
