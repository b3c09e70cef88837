"""Estimates whose interval is Student's t, with the jackknife as one source of their error."""

from math import nan, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from judge_pipeline.stats.estimate import Array, Estimate, critical_value


class Student(NamedTuple):
    """An estimate, its standard error and that error's degrees of freedom."""

    estimate: float
    error: float
    freedom: float

    @property
    def p_value(self) -> float:
        """Two-sided, against zero."""
        return float(2 * stdtr(self.freedom, -abs(self.estimate) / self.error))

    def interval(self, level: float = 0.95, known_error: float = 0) -> Estimate:
        """Never narrower than `known_error`, a part of the error that is certain, would make it."""
        reach = self.error * float(stdtrit(self.freedom, (1 + level) / 2))
        reach = max(reach, known_error * critical_value(level))
        return Estimate(self.estimate, self.estimate - reach, self.estimate + reach)


NOT_ESTIMATED = Student(nan, nan, nan)


def leave_one_out(parts: Array) -> Array:
    """The sum of all `parts`, followed by the sum without each in turn."""
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])


def jackknife(figures: Array, sizes: Array) -> Student:
    """Tukey's jackknife, from a figure computed on each sum of `leave_one_out`.

    A few parts that outweigh the rest tell little about the spread, so the degrees of freedom
    follow Kish's effective number of `sizes`.
    """
    error = sqrt((len(sizes) - 1) * figures[1:].var())
    effective = float(sizes.sum() ** 2 / (sizes @ sizes))
    return Student(float(figures[0]), error, max(effective - 1, 1))
