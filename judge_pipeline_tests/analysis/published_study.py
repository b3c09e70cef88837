"""Simulated campaigns of four variants, in which only specificity moves clicks."""

import numpy as np
import pandas as pd

from judge_pipeline.tables.evidence import OUTCOMES
from judge_pipeline.tables.judging import OUTCOME_JUDGMENTS
from judge_pipeline_tests.analysis.probed_study import gold_frame, label_frame, study_settings


def published_study(truth, judged=None, appeal=None, impressions=2000, seed=0):
    """The arguments of `outcome_validation`. Labels are criteria by variants."""
    rng = np.random.default_rng(seed)
    variant = np.arange(truth.shape[1])
    appeal = 1.3 ** truth[1] if appeal is None else appeal
    odds = rng.uniform(0.005, 0.045, len(variant))[variant // 4] * appeal
    outcomes = pd.DataFrame(
        {
            "campaign": [f"c{v // 4}" for v in variant],
            "row_id": [f"d{v}" for v in variant],
            "text": "A headline",
            "impressions": impressions,
            "clicks": rng.binomial(impressions, odds / (1 + odds)),
        }
    )
    judgments = label_frame(truth if judged is None else judged, candidate="judge")
    return {
        "settings": study_settings(),
        "gold_labels": gold_frame(truth),
        "outcomes": OUTCOMES.conform(outcomes),
        "outcome_judgments": OUTCOME_JUDGMENTS.conform(judgments),
    }
