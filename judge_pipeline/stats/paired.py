"""The mean of paired differences, by Tango's (1998) score method.

Differences of -1, 0 and 1 give Tango's interval and McNemar's test exactly. Other differences
(means of runs, weighted rows) are counted in steps of their own typical size, which keeps
their mean and variance. Unlike the t interval, this one holds when few pairs differ.
"""

from math import erfc, nan, sqrt
from typing import NamedTuple

import numpy as np

from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate, critical_value
from judge_pipeline.stats.groups import design_effect

HALVINGS = 40


class Paired(NamedTuple):
    """`n` pairs, as if `ups` rose and `downs` fell by one `step` and the rest were level."""

    n: int
    ups: float
    downs: float
    step: float
    design_effect: float = 1

    @property
    def estimate(self) -> float:
        return round(self.step * (self.ups - self.downs) / self.n, 12) if self.n else nan

    @property
    def p_value(self) -> float:
        """Two-sided, against a mean of zero; 1 when no pair differs."""
        variance = (self.ups + self.downs) * self.design_effect
        return erfc(abs(self.ups - self.downs) / sqrt(2 * variance)) if variance else 1.0

    def interval(self, level: float = 0.95) -> Estimate:
        """The estimate with its interval, which never has zero width."""
        if not self.n:
            return UNKNOWN
        z = critical_value(level) * sqrt(self.design_effect)
        low = -self.step * _upper_end(self.downs, self.ups, self.n, z)
        high = self.step * _upper_end(self.ups, self.downs, self.n, z)
        return Estimate(self.estimate, min(low, self.estimate), max(high, self.estimate))


def paired(
    differences: Array, weights: Array | None = None, span: float = 1, groups: Array | None = None
) -> Paired:
    """Summarise one difference per row. `span` is the size of a whole change in one row."""
    weights = np.ones(len(differences)) if weights is None else weights
    if not weights.sum() > 0:
        return Paired(0, 0, 0, span)
    widening = design_effect(differences, weights, groups)
    differences = differences * weights / weights.mean()
    rise = float(np.maximum(differences, 0).sum())
    fall = float(np.maximum(-differences, 0).sum())
    squares = float(np.square(differences, dtype=float).sum())
    # Half an imagined whole change sets the step when few rows, or none, have moved.
    step = (squares + span**2 / 2) / (rise + fall + span / 2)
    if squares:
        step = max(step, squares / (rise + fall))
    return Paired(len(differences), rise / step, fall / step, step, widening)


def _upper_end(ups: float, downs: float, n: int, z: float) -> float:
    inside, outside = (ups - downs) / n, 1.0
    for _ in range(HALVINGS):
        mean = (inside + outside) / 2
        if (ups - downs - n * mean) ** 2 <= z**2 * n * _variance_at(mean, ups, downs, n):
            inside = mean
        else:
            outside = mean
    return inside


def _variance_at(mean: float, ups: float, downs: float, n: int) -> float:
    """The variance of one pair under the likeliest distribution that has this mean."""
    b = (2 * n - ups + downs) * mean - ups - downs
    falling = (sqrt(max(b**2 + 8 * n * downs * mean * (1 - mean), 0)) - b) / (4 * n)
    return 2 * falling + mean * (1 - mean)
