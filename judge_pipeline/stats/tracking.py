"""How closely a judge's scores follow human scores, and clicks, inside campaigns."""

from typing import NamedTuple

import numpy as np

from judge_pipeline.stats.bootstrap import ratio
from judge_pipeline.stats.estimate import Array, Estimate
from judge_pipeline.stats.odds import Variants, relative_rates
from judge_pipeline.stats.student import jackknife, leave_one_out

TINY = 1e-12


class Tracking(NamedTuple):
    """Correlations of the judge's scores, all within campaigns and on the same variants."""

    humans: Estimate
    clicks: Estimate
    gap: Estimate  # the first less the second
    gap_beyond_noise: Estimate  # the same, once the first is dimmed as click noise dims the second
    signal: Estimate  # the share of the variance in click rates that is not binomial noise


def tracking(variants: Variants, human_scores: Array) -> Tracking:
    """Over comparable variants, with a jackknife over campaigns.

    Noise shrinks a correlation with clicks by the root of the signal's share (Spearman 1904).
    Shrinking the other correlation alike, instead of dividing, stays stable when that is small.
    """
    rates, precision = relative_rates(variants)
    judge, human, click = (
        values - variants.mean(values)[variants.campaign]
        for values in (variants.score, human_scores, rates)
    )
    products = (judge * human, judge * click, judge**2, human**2, click**2)
    parts = [precision * variants.total(product) for product in products]
    by_chance = np.bincount(variants.campaign) - 1
    sums = leave_one_out(np.column_stack([*parts, by_chance])).T
    judges, humans, clicks = np.sqrt(np.where(sums[2:5] > TINY, sums[2:5], 0))
    with_humans, with_clicks = ratio(sums[0], judges * humans), ratio(sums[1], judges * clicks)
    signal = 1 - ratio(sums[5], clicks**2)
    dimmed = with_humans * np.sqrt(signal.clip(min=0))

    def interval(figures: Array) -> Estimate:
        return jackknife(figures, precision * by_chance).interval(known_error=1 / len(rates))

    def correlation(figures: Array) -> Estimate:
        # Fisher's z, pulled in by one imagined variant so that a perfect 1 stays finite.
        inward = len(rates) / (len(rates) + 1)
        z = jackknife(np.arctanh(figures * inward), precision * by_chance)
        ends = np.tanh(z.interval(known_error=1 / np.sqrt(len(rates)))) / inward
        return Estimate(*ends.clip(-1, 1).tolist())

    gaps = (with_humans - with_clicks, dimmed - with_clicks, signal)
    return Tracking(correlation(with_humans), correlation(with_clicks), *map(interval, gaps))
