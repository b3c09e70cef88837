"""A figure with its interval."""

from math import nan
from statistics import NormalDist
from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
ALPHA = 0.05
ONE_SIDED = 0.90  # each end of a 90% interval is a one-sided 95% bound


class Estimate(NamedTuple):
    """A point estimate and the ends of its interval; NaN where the data cannot say."""

    estimate: float
    low: float
    high: float


UNKNOWN = Estimate(nan, nan, nan)


def critical_value(level: float) -> float:
    """How many standard errors a two-sided interval at `level` reaches to each side."""
    return NormalDist().inv_cdf((1 + level) / 2)
