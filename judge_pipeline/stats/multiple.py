"""P-values adjusted for the number of tests made. A NaN is a test not made, and stays NaN."""

from collections.abc import Sequence

import numpy as np

from judge_pipeline.stats.estimate import Array


def holm(p_values: Sequence[float] | Array) -> Array:
    """Holm's (1979) step-down adjustment, which bounds the chance of any false alarm."""
    adjusted, order = _ranked(p_values)
    remaining = np.arange(len(order), 0, -1)
    adjusted[order] = np.maximum.accumulate(adjusted[order] * remaining)
    return adjusted.clip(max=1)


def benjamini_yekutieli(p_values: Sequence[float] | Array) -> Array:
    """Benjamini and Yekutieli's (2001) false discovery rate, valid under any dependence."""
    adjusted, order = _ranked(p_values)
    ranks = np.arange(1, len(order) + 1)
    scaled = adjusted[order] * len(order) * (1 / ranks).sum() / ranks
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted.clip(max=1)


def _ranked(p_values: Sequence[float] | Array) -> tuple[Array, Array]:
    copy = np.array(p_values, dtype=float)
    return copy, np.argsort(copy)[: np.count_nonzero(~np.isnan(copy))]
