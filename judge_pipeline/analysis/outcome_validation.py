"""Whether the variants that score higher were clicked more, inside their campaigns."""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.analysis.probe_replies import label_steps
from judge_pipeline.stats.bootstrap import ratio
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.odds import (
    FEWEST_CAMPAIGNS,
    Variants,
    noise_share,
    odds_ratio,
    top_pick_lift,
)
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.protocol import HUMANS, OUTCOME_VALIDATION

NOT_CAUSE = (
    "Association, not cause: budget, audience, placement, offer and timing may differ between "
    "variants."
)
SEPARATED = (
    "No finite odds ratio: in all campaigns, or all but one, clicks fell only on the higher "
    "scores or only on the lower."
)


class Published:
    """The published variants in a fixed order, and each scorer's score for them."""

    def __init__(
        self,
        settings: Settings,
        gold_labels: pd.DataFrame,
        outcomes: pd.DataFrame,
        outcome_judgments: pd.DataFrame,
    ) -> None:
        self._criteria = settings.criteria
        self._counts = outcomes.groupby(["campaign", "row_id"])[["impressions", "clicks"]].sum()
        self._campaigns = pd.factorize(self._counts.index.get_level_values("campaign"))[0]
        self._rows, self._ids = pd.factorize(self._counts.index.get_level_values("row_id"))
        labels = {
            name: outcome_judgments[outcome_judgments["candidate"] == name].assign(share=1.0)
            for name in settings.candidates
            if outcome_judgments["candidate"].eq(name).any()
        }
        rated = gold_labels[gold_labels["row_id"].isin(self._ids)]
        if labels or not rated.empty:
            labels[HUMANS] = rated
        # Scorer by criterion by variant: the label's height, or NaN where there is no label.
        self.scores = {
            scorer: {name: self._heights(name, given) for name in self._criteria}
            for scorer, given in labels.items()
        }

    def variants(self, score: Array) -> Variants:
        impressions, clicks = self._counts.to_numpy(dtype=float).T
        return Variants(self._campaigns, impressions, clicks, score)

    def _heights(self, name: str, labels: pd.DataFrame) -> Array:
        criterion = self._criteria[name]
        given = labels[(labels["criterion"] == name) & labels["label"].notna()]
        rows = self._ids.get_indexer(pd.Index(given["row_id"]))
        steps = pd.Index(criterion.scale).get_indexer(pd.Index(given["label"]))
        shares = np.zeros((len(self._ids), len(criterion.scale)))
        shares[rows[rows >= 0], steps[rows >= 0]] = given["share"].to_numpy()[rows >= 0]
        return ratio(shares @ label_steps(criterion), shares.sum(axis=1)).round(9)[self._rows]


def outcome_validation(
    settings: Settings,
    gold_labels: pd.DataFrame,
    outcomes: pd.DataFrame,
    outcome_judgments: pd.DataFrame,
) -> pd.DataFrame:
    """A row for each criterion and each candidate that scored the variants, and for `humans`."""
    published = Published(settings, gold_labels, outcomes, outcome_judgments)
    return OUTCOME_VALIDATION.frame(
        {"scorer": scorer, "criterion": criterion, **_association(published.variants(score))}
        for scorer, scores in published.scores.items()
        for criterion, score in scores.items()
    )


def too_few_campaigns(variants: Variants) -> str | None:
    """The reason why comparable `variants` cannot be analysed, if they cannot."""
    if variants.campaigns >= FEWEST_CAMPAIGNS:
        return None
    return (
        f"Needs {FEWEST_CAMPAIGNS} campaigns with clicks whose variants scored differently; "
        f"found {variants.campaigns}."
    )


def _association(every: Variants) -> dict[str, Any]:
    variants = every.where(every.comparable())
    counts = {
        "campaigns": variants.campaigns,
        "variants": len(variants.score),
        "impressions": int(variants.impressions.sum()),
        "clicks": int(variants.clicks.sum()),
    }
    if np.isnan(every.score).all():
        return {**counts, "note": "No published variant has a label from this scorer."}
    if reason := too_few_campaigns(variants):
        return {**counts, "note": reason}
    odds, lift = odds_ratio(variants), top_pick_lift(variants)
    if isnan(odds.estimate):
        return {**counts, "note": SEPARATED}
    return {
        **counts,
        **dict(zip(("odds_ratio", "low", "high"), odds, strict=True)),
        **dict(zip(("lift", "lift_low", "lift_high"), lift, strict=True)),
        "noise_share": noise_share(variants),
        "note": NOT_CAUSE,
    }
