"""Shares of rows, allowing for weights, repeated runs and groups."""

from math import hypot, sqrt

import numpy as np

from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate, critical_value
from judge_pipeline.stats.groups import design_effect


def wilson(estimate: float, n: float, level: float = 0.95) -> Estimate:
    """Wilson's (1927) score interval for a share seen in `n` independent rows."""
    pull = critical_value(level) ** 2 / n
    centre = estimate + pull / 2
    reach = sqrt(pull * (estimate * (1 - estimate) + pull / 4))
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return Estimate(estimate, min(max(low, 0.0), estimate), max(min(high, 1.0), estimate))


def share(
    hits: Array,
    weights: Array | None = None,
    runs: int = 1,
    level: float = 0.95,
    groups: Array | None = None,
) -> Estimate:
    """The weighted mean of `hits`: for each row, the part of its `runs` runs that hit."""
    weights = np.ones(len(hits)) if weights is None else weights
    if not weights.sum() > 0:
        return UNKNOWN
    return wilson(_mean(hits, weights), effective_rows(hits, weights, runs, groups), level)


def effective_rows(hits: Array, weights: Array, runs: int, groups: Array | None = None) -> float:
    """How many independent, equally weighted rows would be as informative as these.

    The smaller of Kish's (1965) figure and the linearised one, and at most `runs` times the
    weights' own effective size. It falls below that size when the misses are on heavy rows,
    or gather in some of the `groups`.
    """
    parts = weights / weights.sum()
    rows = 1 / float(parts @ parts)
    mean = _mean(hits, weights)
    squares = (hits - mean) ** 2
    # A heavy row pulls the mean towards itself, hiding part of its error: undo that, as the
    # jackknife does, for whatever it weighs beyond an even share.
    pulls = parts / (1 - np.maximum(parts - 1 / len(parts), 0))
    variance = max(parts @ squares, rows * pulls**2 @ squares)
    # One imagined miss in every run keeps a few stray flips from passing for independent runs.
    gain = (rows * mean * (1 - mean) + 1) / (rows * variance + 1)
    return rows * min(float(gain), runs) / design_effect(hits, weights, groups)


def _mean(hits: Array, weights: Array) -> float:
    # Rounded so that 240 of 300 is not a hair under a floor of 0.8.
    return round(float(weights @ hits / weights.sum()), 12)


def gap(first: Estimate, second: Estimate) -> Estimate:
    """One share minus another from different rows, by Newcombe's (1998) hybrid score method."""
    difference = first.estimate - second.estimate
    return Estimate(
        difference,
        difference - hypot(first.estimate - first.low, second.high - second.estimate),
        difference + hypot(first.high - first.estimate, second.estimate - second.low),
    )
