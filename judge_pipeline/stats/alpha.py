"""Krippendorff's alpha, from how many raters gave each label to each item."""

from typing import NamedTuple

import numpy as np

from judge_pipeline.stats.bootstrap import (
    DRAWS,
    distinct,
    percentile_interval,
    ratio,
    resample,
    steps_apart,
)
from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate


class Reliability(NamedTuple):
    alpha: Estimate
    items: int


def krippendorff_alpha(
    counts: Array, ordered: bool, rng: np.random.Generator, draws: int = DRAWS
) -> Reliability:
    """Ordinal or nominal alpha of `counts` (items by labels). Items rated once do not count."""
    counts = counts[counts.sum(axis=1) > 1]
    patterns = distinct(counts)
    if np.count_nonzero(patterns.rows.any(axis=0)) < 2:
        return Reliability(UNKNOWN, len(counts))
    tables = resample(_coincidences(patterns.rows), patterns, ordered, rng, draws)
    totals = (np.einsum("dab->da", tables) + np.einsum("dab->db", tables)) / 2
    distance = _distances(totals, ordered)
    observed = np.einsum("dab,dab->d", tables, distance)
    by_chance = np.einsum("da,dab,db->d", totals, distance, totals)
    alphas = 1 - (totals.sum(axis=1) - 1) * ratio(observed, by_chance)
    return Reliability(percentile_interval(alphas), len(counts))


def pairwise_agreement(counts: Array) -> Array:
    """For each item with two or more raters, the share of its pairs of raters who agree."""
    raters = counts.sum(axis=1)
    return ratio((counts * (counts - 1)).sum(axis=1), raters * (raters - 1))


def _coincidences(counts: Array) -> Array:
    pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(counts.shape[1]))
    return ratio(pairs, counts.sum(axis=1)[:, None, None] - 1)


def _distances(totals: Array, ordered: bool) -> Array:
    if not ordered:
        return steps_apart(totals.shape[1], ordered=False)[None]
    ranks = np.cumsum(totals, axis=1) - totals / 2
    squared: Array = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    return squared
