"""Agreement beyond chance between a judge and the gold labels."""

from typing import NamedTuple

import numpy as np

from judge_pipeline.stats.bootstrap import (
    DRAWS,
    distinct,
    percentile_interval,
    ratio,
    resample,
    steps_apart,
)
from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate
from judge_pipeline.stats.groups import design_effect


class Confusion(NamedTuple):
    """Tables of gold label by judge's label: the observed one, then the resampled ones.

    There are none when the gold holds a single label, as chance agreement is then undefined.
    """

    tables: Array

    def kappa(self, level: float = 0.95) -> Estimate:
        """Cohen's (1960) kappa."""
        return self._kappa(steps_apart(self.tables.shape[-1], ordered=False), level)

    def weighted_kappa(self, level: float = 0.95) -> Estimate:
        """Cohen's (1968) kappa with quadratic weights, in the order of the scale."""
        return self._kappa(steps_apart(self.tables.shape[-1]) ** 2, level)

    def spearman(self, level: float = 0.95) -> Estimate:
        """Spearman's correlation, tied labels sharing their mean rank."""
        if not len(self.tables) or np.count_nonzero(self.tables[0].sum(axis=0)) < 2:
            return UNKNOWN
        gold, judged = self._margins()
        x, y = (np.cumsum(margin, axis=1) - margin / 2 - 0.5 for margin in (gold, judged))
        covariance = np.einsum("dg,dgj,dj->d", x, self.tables, y)
        variances = np.einsum("dg,dg->d", gold, x**2) * np.einsum("dj,dj->d", judged, y**2)
        return percentile_interval(ratio(covariance, np.sqrt(variances)), level)

    def _kappa(self, penalty: Array, level: float) -> Estimate:
        if not len(self.tables):
            return UNKNOWN
        gold, judged = self._margins()
        observed = self.tables.reshape(len(gold), -1) @ penalty.ravel()
        by_chance = np.einsum("dj,dj->d", gold @ penalty, judged)
        return percentile_interval(1 - ratio(observed, by_chance), level)

    def _margins(self) -> tuple[Array, Array]:
        return np.einsum("dgj->dg", self.tables), np.einsum("dgj->dj", self.tables)


def kappa_influence(gold: Array, judged: Array, kappa: float) -> Array:
    """How each row pulls on Cohen's kappa, up to a common factor; 0 for an unanswered row."""
    answered = judged.sum(axis=1)
    gold = gold * answered[:, None]
    gold_margin, judged_margin = (part.sum(axis=0) / answered.sum() for part in (gold, judged))
    by_chance = gold @ judged_margin + judged @ gold_margin
    pull = (gold * judged).sum(axis=1) / np.where(answered, answered, 1) - (1 - kappa) * by_chance
    centred: Array = pull - answered * pull.sum() / answered.sum()
    return centred


def bootstrap_confusion(
    gold: Array,
    judged: Array,
    weights: Array | None = None,
    *,
    rng: np.random.Generator,
    ordered: bool = True,
    draws: int = DRAWS,
    groups: Array | None = None,
) -> Confusion:
    """Resample rows. `gold` and `judged` are rows by labels: each label's share of the row."""
    labels = gold.shape[1]
    answered = np.where(judged.any(axis=1), 1.0 if weights is None else weights, 0)
    patterns = distinct(np.hstack([gold, judged]), answered)
    if np.count_nonzero(patterns.rows[:, :labels].any(axis=0)) < 2:
        return Confusion(np.empty((0, labels, labels)))
    pairs = patterns.rows[:, :labels, None] * patterns.rows[:, None, labels:]
    if groups is not None:
        observed = np.einsum("p,pgj->gj", patterns.weight, pairs)
        kappa = Confusion(np.stack([observed / observed.sum()] * 2)).kappa().estimate
        widening = design_effect(kappa_influence(gold, judged, kappa), answered, groups)
        patterns = patterns._replace(squares=patterns.squares * widening)
    tables = resample(pairs, patterns, ordered, rng, draws)
    return Confusion(tables / np.einsum("dgj->d", tables)[:, None, None])
