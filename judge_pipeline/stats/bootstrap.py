"""Rubin's (1981) Dirichlet bootstrap over rows, for figures made from a table of label pairs.

Rows that look alike are drawn together, so the cost follows the number of distinct rows.
"""

from math import isnan
from typing import NamedTuple

import numpy as np

from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate

DRAWS = 2000
PATTERNS_AT_ONCE = 1000


class Patterns(NamedTuple):
    """The distinct rows of an array, with the sum of their weights and of the squared weights."""

    rows: Array
    weight: Array
    squares: Array
    freedom: float  # how many rows the spread rests on (Satterthwaite); all, if weights are even


def distinct(rows: Array, weights: Array | None = None) -> Patterns:
    """Collapse equal rows, into an order that does not depend on the order given."""
    weights = np.ones(len(rows)) if weights is None else weights
    order = np.lexsort(rows.T)
    order = order[weights[order] > 0]
    rows, weights = rows[order], weights[order]
    is_first = np.ones(len(rows), dtype=bool)
    is_first[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    pattern = np.cumsum(is_first) - 1
    squares = weights**2
    freedom = squares.sum() ** 2 / (squares @ squares) if len(rows) else 0
    sums = np.bincount(pattern, weights), np.bincount(pattern, squares)
    return Patterns(rows[is_first], *sums, freedom)


def steps_apart(labels: int, ordered: bool = True) -> Array:
    """The distance between each two labels: steps on the scale, or 1 if it has no order."""
    steps = np.abs(np.subtract.outer(np.arange(labels), np.arange(labels)))
    return steps if ordered else np.sign(steps)


def resample(
    tables: Array, patterns: Patterns, ordered: bool, rng: np.random.Generator, draws: int
) -> Array:
    """The observed sum of the patterns' square `tables`, followed by `draws` resampled sums.

    One imagined row, spread over the cells, lets a miss that was never seen still occur.
    """
    labels = tables.shape[-1]
    cells = tables.reshape(len(tables), labels**2)
    observed = patterns.weight @ cells
    prior = 1 / (1 + steps_apart(labels, ordered).ravel() ** 2)
    rows = patterns.weight.sum() ** 2 / patterns.squares.sum()
    sums = observed.sum() / rows * rng.standard_gamma(prior / prior.sum(), (draws, labels**2))
    # A sum of weighted exponentials is drawn as the gamma of the same mean and variance.
    # The Dirichlet's variance falls short by (n - 1) / (n + 1), which tells when few rows count.
    widening = (patterns.freedom + 1) / max(patterns.freedom - 1, 1)
    scale = widening * patterns.squares / patterns.weight
    shape = np.round(patterns.weight / scale, 9)
    for start in range(0, len(cells), PATTERNS_AT_ONCE):
        block = slice(start, start + PATTERNS_AT_ONCE)
        gammas = rng.standard_gamma(shape[block], (draws, len(shape[block])))
        sums += gammas @ (cells[block] * scale[block, None])
    return np.vstack([observed, sums]).reshape(-1, labels, labels)


def percentile_interval(figures: Array, level: float = 0.95) -> Estimate:
    """The interval of a figure computed on each table of `resample`; it holds the estimate."""
    estimate = round(float(figures[0]), 12)
    if isnan(estimate):
        return UNKNOWN
    drawn = np.sort(figures[1:][np.isfinite(figures[1:])])
    tail = round((len(drawn) - 1) * (1 - level) / 2)
    return Estimate(
        estimate, min(float(drawn[tail]), estimate), max(float(drawn[-1 - tail]), estimate)
    )


def ratio(above: Array, below: Array) -> Array:
    """`above / below`, and NaN where there is nothing to divide by."""
    quotient: Array = above / np.where(below > 0, below, np.nan)
    return quotient
