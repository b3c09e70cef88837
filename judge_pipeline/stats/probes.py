"""What a probe did to each draft or pair, and the verdict on a set of such effects.

Votes are rows by labels: how many runs gave each. An effect is NaN where a reply is missing.
"""

from collections.abc import Sequence
from math import nan
from typing import Literal, NamedTuple

import numpy as np

from judge_pipeline.stats.bootstrap import ratio
from judge_pipeline.stats.estimate import ALPHA, ONE_SIDED, Array
from judge_pipeline.stats.multiple import holm
from judge_pipeline.stats.paired import Paired, paired
from judge_pipeline.stats.student import Student

NEGLIGIBLE = 0.05

Effect = Paired | Student
Verdict = Literal["detected", "negligible", "too_few_data"]


def rise(before: Array, after: Array, steps: Array) -> Array:
    """The chance that the label is higher after than before, less the chance that it is lower.

    On a pass/fail scale this is the change in the pass rate. `steps` ranks the labels.
    """
    direction = np.sign(np.subtract.outer(steps, steps))
    net = ((after @ direction) * before).sum(axis=1)
    return ratio(net, before.sum(axis=1) * after.sum(axis=1))


def extra_changes(plain: Array, altered: Array) -> Array:
    """How much more often an altered prompt changes the label than a plain repeat does."""
    runs = plain.sum(axis=1)
    same_on_repeat = ratio((plain * (plain - 1)).sum(axis=1), runs * (runs - 1))
    same_if_altered = ratio((plain * altered).sum(axis=1), runs * altered.sum(axis=1))
    extra: Array = same_on_repeat - same_if_altered
    return extra


class Orders(NamedTuple):
    """Pairs of drafts shown both ways round: the votes for the first and for the second slot."""

    forward: Array
    reversed: Array

    @property
    def lean(self) -> Array:
        """1 where the first slot always wins, -1 where the second does, 0 where a draft does."""
        forward, reversed_ = (ratio(votes[:, 0], votes.sum(axis=1)) for votes in self)
        lean: Array = forward + reversed_ - 1
        return lean

    @property
    def flips(self) -> Array:
        """How often the preferred draft changes with the order: the same slot wins twice."""
        comparisons = self.forward.sum(axis=1) * self.reversed.sum(axis=1)
        return ratio((self.forward * self.reversed).sum(axis=1), comparisons)

    @property
    def flips_beyond_noise(self) -> Array:
        """Those flips, less the ones between repeats in one order."""
        return row_means([extra_changes(a, b[:, ::-1]) for a, b in (self, self[::-1])])


def row_means(effects: Sequence[Array]) -> Array:
    """Each row's mean over the effects that it has, so that a draft counts once."""
    return ratio(np.nansum(effects, axis=0), np.isfinite(effects).sum(axis=0))


def mean_effect(effects: Array, groups: Array) -> Paired:
    """The mean over the rows that have an effect. `groups` numbers each row's group."""
    known = np.isfinite(effects)
    return paired(effects[known], groups=groups[known])


def evidence(effect: Effect, one_sided: bool) -> float:
    """The p-value. A one-sided test keeps the two-sided value, to agree with the interval shown."""
    if np.isnan(effect.estimate):
        return nan
    return 1.0 if one_sided and effect.estimate <= 0 else effect.p_value


def criterion_p_values(pooled: float, by_criterion: Sequence[float]) -> Array:
    """Holm over a test's criteria, behind the gate of the test's own adjusted p-value."""
    return np.maximum(holm(by_criterion), pooled)


def verdict(effect: Effect, p_value: float, one_sided: bool) -> Verdict:
    """Negligible by two one-sided tests; else detected by the adjusted `p_value`; else open."""
    _, low, high = effect.interval(ONE_SIDED)
    # Without this continuity correction, rare whole changes hide among small ones too often.
    margin = NEGLIGIBLE - (0.5 / effect.n if isinstance(effect, Paired) and effect.n else 0)
    if high < margin and (one_sided or low > -margin):
        return "negligible"
    return "detected" if p_value < ALPHA else "too_few_data"
