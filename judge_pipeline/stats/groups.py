"""How much less a set of rows tells when the rows of one group tend to go the same way."""

import numpy as np
from scipy.special import stdtrit

from judge_pipeline.stats.estimate import ALPHA, Array

IMAGINED_GROUPS = 0.1


def design_effect(values: Array, weights: Array, groups: Array | None) -> float:
    """The variance of the weighted mean of `values`, as a multiple of that of independent rows.

    `groups` numbers each row's group. The ratio is Rao and Scott's (1992), with Korn and
    Graubard's (1998) allowance for few groups. It is never below 1.
    """
    if groups is None:
        return 1
    counted = weights > 0
    values, weights, groups = values[counted], weights[counted], groups[counted]
    sizes = np.bincount(groups, weights)
    if np.count_nonzero(sizes) == len(groups):
        return 1
    rows, wholes = _effective(weights), _effective(sizes)
    pulls = weights * (values - np.average(values, weights=weights))
    pooled = np.bincount(groups, pulls)
    # A sample that happens to lack the groups that miss as one also looks independent. Part of
    # such a group is imagined, which tells only where misses are few.
    part = IMAGINED_GROUPS / wholes
    ratio = (pooled @ pooled + part * sizes @ sizes) / (pulls @ pulls + part * weights @ weights)
    return max(float(ratio * _allowance(wholes) / _allowance(rows)), 1)


def _effective(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights @ weights))


def _allowance(units: float) -> float:
    """A variance from few units comes out too small, and needs Student's wider reach."""
    freedom = max(units - 1, 1)
    return float(stdtrit(freedom, 1 - ALPHA / 2) ** 2 * (freedom + 1) / freedom)
