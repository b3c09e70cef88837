"""Comparisons between different drafts that people rated alike."""

from math import sqrt

import numpy as np

from judge_pipeline.stats.bootstrap import ratio
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.groups import IMAGINED_GROUPS
from judge_pipeline.stats.student import NOT_ESTIMATED, Student

FEWEST_ROWS = 10
LEAST_STRENGTH = 10  # Staiger and Stock's rule of thumb for an instrument's F


def group_gap(errors: Array, strata: Array, rows: Array, in_group: Array, units: Array) -> Student:
    """A group's mean error minus the others', within strata, by Mantel-Haenszel weights.

    Each argument has one entry per cell. `units` has one number for a row and its variants,
    which may err together, so the standard error is clustered on it.
    """
    kinds, stratum = np.unique(strata, return_inverse=True)
    part = 2 * stratum + in_group
    sizes = np.bincount(part, minlength=2 * len(kinds)).reshape(-1, 2)
    weights = sizes.prod(axis=1) / sizes.sum(axis=1)
    compared = weights[stratum] > 0
    sides = (compared & in_group, compared & ~in_group)
    counts, wholes = np.array([[len(np.unique(ids[s])) for s in sides] for ids in (rows, units)])
    if wholes.min() < FEWEST_ROWS:
        return NOT_ESTIMATED

    size = sizes.ravel()[part]
    pull = np.where(in_group, 1, -1) * weights[stratum] / weights.sum() / size
    residuals = errors - np.bincount(part, errors)[part] / size
    by_unit = np.bincount(units, pull * residuals * np.sqrt(size / np.maximum(size - 1, 1)))
    # A third of an imagined error on each side: seeing none in a small group does not prove none.
    variance = by_unit @ by_unit + np.maximum(1 / counts**2 / 3, IMAGINED_GROUPS / wholes**2).sum()
    return Student(float(pull @ errors), sqrt(variance), wholes.min() - 1)


def matched_pairs(strata: Array, lengths: Array) -> tuple[Array, Array]:
    """Disjoint pairs within strata, the shorter half with the longer: the positions of each."""
    order = np.lexsort((lengths, strata))
    _, starts, sizes = np.unique(strata[order], return_index=True, return_counts=True)
    place = np.arange(len(order)) - np.repeat(starts, sizes)
    is_shorter = place < np.repeat(sizes // 2, sizes)
    partner = np.arange(len(order)) + np.repeat(sizes - sizes // 2, sizes)
    shorter, longer = order[is_shorter], order[partner[is_shorter]]
    differ = lengths[longer] > lengths[shorter]
    return shorter[differ], longer[differ]


def instrumented_slope(scores: Array, lengths: Array, first: Array, second: Array) -> Student:
    """The slope of `scores` (0 to 1) on `lengths` at equal true quality.

    One rater's score holds quality only roughly, which leaves length to stand in for the rest.
    Using each of two raters as the other's instrument removes that, if they err independently.
    """
    rows = len(scores)
    if rows < FEWEST_ROWS or not np.ptp(lengths):
        return NOT_ESTIMATED
    centred = lengths - lengths.mean()
    per_length = centred / (centred @ centred)
    columns = np.stack([scores, first, second])
    slopes = columns @ per_length
    score, one, other = columns - columns.mean(axis=1, keepdims=True) - np.outer(slopes, centred)
    shared = one @ other
    explained = ratio(shared**2, (one @ one) * (other @ other))
    if not (shared > 1e-9 and explained * (rows - 3) >= LEAST_STRENGTH * (1 - explained)):
        return NOT_ESTIMATED

    rating, rating_slope = (one + other) / 2, slopes[1:].mean()
    quality = rating @ score / shared
    pull_on_quality = (rating * score - quality * one * other) / shared
    influence = per_length * (score - quality * rating) - rating_slope * pull_on_quality
    variance = influence @ influence * rows / (rows - 3) + per_length @ per_length / (2 * rows)
    return Student(float(slopes[0] - quality * rating_slope), sqrt(variance), rows - 3)
