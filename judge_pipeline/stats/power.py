"""How many rows it takes to show that a share lies above a floor."""

from math import ceil, sqrt
from statistics import NormalDist

from judge_pipeline.stats.estimate import ONE_SIDED, critical_value

POWER = 0.8


def rows_to_clear(floor: float, truth: float, design_effect: float = 1) -> int | None:
    """Rows with which the one-sided Wilson bound reaches `floor` four times in five.

    `design_effect` is the number of rows that count as one. None if no number would do.
    """
    if truth <= floor:
        return None
    at_floor = critical_value(ONE_SIDED) * sqrt(floor * (1 - floor))
    at_truth = NormalDist().inv_cdf(POWER) * sqrt(truth * (1 - truth))
    return ceil(design_effect * ((at_floor + at_truth) / (truth - floor)) ** 2)
