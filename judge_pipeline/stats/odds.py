"""Whether scores go with clicks, compared inside campaigns, with the error taken across them."""

from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate
from judge_pipeline.stats.student import jackknife, leave_one_out

FEWEST_CAMPAIGNS = 10
MOST_ITERATIONS = 100


class Variants(NamedTuple):
    """Published variants, one entry each. Campaigns are numbered from 0."""

    campaign: Array
    impressions: Array
    clicks: Array
    score: Array

    @property
    def campaigns(self) -> int:
        return int(self.campaign.max(initial=-1)) + 1

    def total(self, values: Array) -> Array:
        """Each campaign's sum of `values`."""
        return np.bincount(self.campaign, values, self.campaigns)

    def mean(self, values: Array) -> Array:
        """Each campaign's mean of `values`."""
        means: Array = self.total(values) / np.bincount(self.campaign)
        return means

    def where(self, keep: Array) -> Self:
        campaign = np.unique(self.campaign[keep], return_inverse=True)[1]
        return type(self)(campaign, self.impressions[keep], self.clicks[keep], self.score[keep])

    def is_top(self) -> Array:
        """Whether each variant has its campaign's highest score."""
        highest = np.full(self.campaigns, -np.inf)
        np.fmax.at(highest, self.campaign, self.score)
        top: Array = self.score == highest[self.campaign]
        return top

    def comparable(self) -> Array:
        """Which variants were shown and scored, in a campaign where scores and responses differ."""
        usable = (self.impressions > 0) & np.isfinite(self.score)
        is_lower = ~self._replace(score=np.where(usable, self.score, np.nan)).is_top()
        needed = (is_lower, self.clicks, self.impressions - self.clicks)
        informative = np.all([self.total(usable * part) > 0 for part in needed], axis=0)
        keep: Array = usable & informative[self.campaign]
        return keep


def odds_ratio(variants: Variants) -> Estimate:
    """The odds ratio per step of the score, over comparable variants.

    With two scores this is Mantel and Haenszel's (1959) estimate; with more, the same estimating
    equation over every pair of scores. Unlike a logit with a term per campaign, it stays
    consistent when variants have few impressions. Unknown if it, or it without any one campaign,
    is 0 or infinite.
    """
    gaps, wins = _wins_by_gap(variants)
    if min(np.count_nonzero(wins[:, side].any(axis=1)) for side in (gaps > 0, gaps < 0)) < 2:
        return UNKNOWN
    slopes = _solve(gaps, leave_one_out(wins).clip(min=0))
    information = wins @ (gaps**2 * np.exp(-slopes[0] * gaps / 2)) / 2
    logs = jackknife(slopes, information).interval(known_error=1 / sqrt(information.sum()))
    return Estimate(*np.exp(logs).tolist())


def top_pick_lift(variants: Variants) -> Estimate:
    """The click rate of the top-scored variants over that of a random pick, less 1."""
    rates, top = variants.clicks / variants.impressions, variants.is_top()
    rate, weight = variants.mean(rates), 1 / variants.mean(1 / variants.impressions)
    picked = top / variants.total(top)[variants.campaign]
    extra = picked - 1 / np.bincount(variants.campaign)[variants.campaign]
    sums = leave_one_out(np.column_stack([variants.total(extra * rates), rate]) * weight[:, None])
    binomial = (weight**2 * rate * (1 - rate)) @ variants.total(extra**2 / variants.impressions)
    lift = jackknife(sums[:, 0] / sums[:, 1], weight * rate)
    return lift.interval(known_error=sqrt(binomial) / float(sums[0, 1]))


def relative_rates(variants: Variants) -> tuple[Array, Array]:
    """Each variant's click rate over its campaign's, and each campaign's precision in that."""
    rates = variants.clicks / variants.impressions
    rate = variants.mean(rates)
    precision = rate / (1 - rate) / variants.mean(1 / variants.impressions)
    return rates / rate[variants.campaign], precision


def noise_share(variants: Variants) -> float:
    """The part of the variance in click rates within campaigns that binomial chance gives."""
    rates, precision = relative_rates(variants)
    by_chance = len(rates) - variants.campaigns
    return by_chance / max(float(precision @ variants.total((rates - 1) ** 2)), by_chance)


def _wins_by_gap(variants: Variants) -> tuple[Array, Array]:
    """Campaigns by score gaps: pairs of a clicked and an unclicked impression, per impression."""
    levels, level = np.unique(variants.score, return_inverse=True)
    clicked, unclicked = np.zeros((2, variants.campaigns, len(levels)))
    np.add.at(clicked, (variants.campaign, level), variants.clicks)
    np.add.at(unclicked, (variants.campaign, level), variants.impressions - variants.clicks)
    gaps, gap = np.unique(np.subtract.outer(levels, levels).round(9), return_inverse=True)
    wins = np.zeros((variants.campaigns, len(gaps)))
    for index, columns in enumerate(gap.reshape(len(levels), -1)):
        wins[:, columns] += clicked[:, [index]] * unclicked
    return gaps, wins / variants.total(variants.impressions)[:, None]


def _solve(gaps: Array, wins: Array) -> Array:
    """For each row of `wins`, the log odds ratio that balances it, by Newton's method."""
    slopes = np.zeros(len(wins))
    for _ in range(MOST_ITERATIONS):
        tilted = wins * np.exp(-np.outer(slopes, gaps) / 2)
        step = 2 * (tilted @ gaps) / (tilted @ gaps**2)
        slopes += step.clip(-1, 1)
        if np.abs(step).max() < 1e-10:
            break
    return slopes
