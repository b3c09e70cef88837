"""Simulates the example's clicks: python -m benchmarks.example.clicks"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from judge_pipeline.study.folder import EXAMPLE

SEED = 0
CRITERION, ODDS_RATIO = "curiosity", 1.3
CLICK_RATE, CAMPAIGN_SPREAD, DRAFT_SPREAD = 0.02, 0.4, 0.15
FEWEST_IMPRESSIONS, MOST_IMPRESSIONS = 2_000, 8_000


def simulated_clicks() -> pd.DataFrame:
    """Each brief is a campaign with its own rate. Only passing CRITERION raises a draft's odds."""
    rng = np.random.default_rng(SEED)
    drafts = pd.read_csv(EXAMPLE / "archive.csv")
    campaign, names = pd.factorize(drafts["group"])
    log_odds = (
        rng.normal(logit(CLICK_RATE), CAMPAIGN_SPREAD, len(names))[campaign]
        + np.log(ODDS_RATIO) * drafts["row_id"].map(_gold_labels()).eq("pass").to_numpy()
        + rng.normal(0, DRAFT_SPREAD, len(drafts))
    )
    impressions = rng.integers(FEWEST_IMPRESSIONS, MOST_IMPRESSIONS, len(drafts), endpoint=True)
    return pd.DataFrame(
        {
            "campaign": drafts["group"],
            "row_id": drafts["row_id"],
            "impressions": impressions,
            "clicks": rng.binomial(impressions, expit(log_odds)),
        }
    )


def _gold_labels() -> pd.Series:
    """The two passes agree on every draft that has no ruling."""
    labels = pd.read_csv(EXAMPLE / "labels.csv").groupby("row_id")[CRITERION].first()
    rulings = pd.read_csv(EXAMPLE / "adjudications.csv", index_col="row_id")
    return rulings["label"][rulings["criterion"] == CRITERION].combine_first(labels)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    simulated_clicks().to_csv(EXAMPLE / "outcomes.csv", index=False, lineterminator="\n")
