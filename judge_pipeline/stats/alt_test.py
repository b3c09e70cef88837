"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

from math import nan
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from judge_pipeline.stats.bootstrap import steps_apart
from judge_pipeline.stats.estimate import ALPHA, Array
from judge_pipeline.stats.multiple import benjamini_yekutieli

LEAST_ROWS = 30


class Replacement(NamedTuple):
    winning_rate: float
    advantage: float
    raters: int


def duels(given: Array, counts: Array, judged: Array, ordered: bool) -> tuple[Array, Array]:
    """For each rating, whether the judge and the rater win at matching the remaining raters.

    `given` is the rating's step on the scale; `counts` and `judged` are ratings by labels: all
    ratings of that row, and each label's share of the judge's runs. A tie is a win for both,
    and a run without a label is a win for the rater.
    """
    labels = counts.shape[1]
    # Summed squared errors rank labels as RMSE does, and being whole numbers they tie exactly.
    errors = (counts - np.eye(labels)[given]) @ steps_apart(labels, ordered) ** 2
    own = np.take_along_axis(errors, given[:, None], axis=1)
    return (judged * (errors <= own)).sum(axis=1), 1 - (judged * (errors < own)).sum(axis=1)


def replacement(raters: Array, judge_wins: Array, rater_wins: Array, margin: float) -> Replacement:
    """The share of raters whose lead over the judge is shown to be under `margin`."""
    _, rater, rows = np.unique(raters, return_inverse=True, return_counts=True)
    tested = np.flatnonzero(rows >= LEAST_ROWS)
    if not len(tested):
        return Replacement(nan, nan, 0)
    leads = rater_wins - judge_wins
    p_values = [_below(leads[rater == one], margin) for one in tested]
    advantage = np.mean([judge_wins[rater == one].mean() for one in tested])
    beaten = benjamini_yekutieli(p_values) <= ALPHA
    return Replacement(float(beaten.mean()), float(advantage), len(tested))


def _below(values: Array, bound: float) -> float:
    """The p-value of a one-sided t-test that the mean is under `bound`."""
    error = values.std(ddof=1) / np.sqrt(len(values))
    if error == 0:
        return float(values[0] >= bound)
    return float(stdtr(len(values) - 1, (values.mean() - bound) / error))
