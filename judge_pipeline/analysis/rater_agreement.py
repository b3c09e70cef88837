"""How well the raters agree with each other."""

from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.stats.alpha import Reliability, krippendorff_alpha, pairwise_agreement
from judge_pipeline.study.rubric import Criterion
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import RATER_AGREEMENT

SHARED_ROWS_NEEDED = 30
RELIABLE_ALPHA = 2 / 3  # the least at which Krippendorff allows even tentative conclusions
LOPSIDED = 0.9


def rater_agreement(settings: Settings, ratings: pd.DataFrame) -> pd.DataFrame:
    """Krippendorff's alpha for each criterion that has ratings."""
    return RATER_AGREEMENT.frame(
        {"criterion": name, **_figures(criterion, own)}
        for name, criterion in settings.criteria.items()
        if len(own := ratings[ratings["criterion"] == name])
    )


def _figures(criterion: Criterion, ratings: pd.DataFrame) -> dict[str, Any]:
    rows, ids = pd.factorize(ratings["row_id"])
    steps = pd.Index(criterion.scale).get_indexer(pd.Index(ratings["label"]))
    labels = len(criterion.scale)
    counts = np.bincount(rows * labels + steps, minlength=len(ids) * labels).reshape(-1, labels)
    found = krippendorff_alpha(counts, criterion.ordered, np.random.default_rng(0))
    totals = counts.sum(axis=0)
    return {
        "alpha": found.alpha.estimate,
        "low": found.alpha.low,
        "high": found.alpha.high,
        "items": found.items,
        "raters": ratings["rater"].nunique(),
        "pairwise": np.nanmean(pairwise_agreement(counts)) if found.items else None,
        "note": _note(found, criterion.scale[totals.argmax()], totals.max() / totals.sum()),
    }


def _note(found: Reliability, commonest: str, prevalence: float) -> str | None:
    notes = []
    if found.items < SHARED_ROWS_NEEDED:
        notes.append(
            f"Drafts labelled by two or more raters: {found.items}. "
            f"Have two raters label the same {SHARED_ROWS_NEEDED}."
        )
    if found.items and np.isnan(found.alpha.estimate):
        notes.append("The shared drafts all have one label, so alpha is undefined.")
    elif prevalence >= LOPSIDED:
        notes.append(
            f"{prevalence:.1%} of labels are {commonest!r}, so alpha rests on the few others."
        )
    return " ".join(notes) or None
