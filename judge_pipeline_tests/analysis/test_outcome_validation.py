import numpy as np
import pandas as pd
import pytest

from judge_pipeline.analysis.outcome_validation import outcome_validation
from judge_pipeline_tests.analysis.probed_study import study_settings
from judge_pipeline_tests.analysis.published_study import published_study

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TRUTH = np.random.default_rng(1).random((3, 240)) < 0.6
STUDY = published_study(TRUTH)


def specificity(scorer="judge", **changes):
    table = outcome_validation(**STUDY | changes).set_index(["scorer", "criterion"])
    return table.loc[(scorer, "specificity")]


@pytest.mark.parametrize("scorer", ["judge", "humans"])
def test_the_planted_odds_ratio_is_found_and_no_other(scorer):
    table = outcome_validation(**STUDY).set_index(["scorer", "criterion"]).loc[scorer]
    assert 1 < table.loc["specificity", "low"] < 1.3 < table.loc["specificity", "high"]
    assert table.loc["clarity", "low"] < 1 < table.loc["clarity", "high"]
    assert table["note"].str.contains("not cause").all()


def test_only_campaigns_whose_variants_scored_differently_are_counted():
    mixed = np.ptp(TRUTH[1].reshape(-1, 4).astype(int), axis=1).sum()
    counts = specificity()[["campaigns", "variants", "impressions"]]
    assert counts.tolist() == [mixed, 4 * mixed, 8000 * mixed]


@pytest.mark.parametrize(
    ("outcomes", "reason"),
    [
        (STUDY["outcomes"][:36], "Needs 10 campaigns"),
        (STUDY["outcomes"].assign(clicks=0), "found 0"),
        (STUDY["outcomes"].assign(clicks=0, impressions=0), "found 0"),
        (STUDY["outcomes"].assign(clicks=2000), "found 0"),
        (STUDY["outcomes"].assign(campaign=lambda f: f["row_id"]), "found 0"),
        (STUDY["outcomes"].assign(clicks=5 * TRUTH[1]), "No finite odds ratio"),
        (STUDY["outcomes"].assign(clicks=5 * ~TRUTH[1]), "No finite odds ratio"),
    ],
)
def test_what_cannot_be_estimated_is_null_with_a_note(outcomes, reason):
    row = specificity(outcomes=outcomes)
    assert row[["odds_ratio", "low", "high", "lift"]].isna().all()
    assert reason in row["note"]


def test_variants_never_shown_or_never_scored_are_left_out():
    outcomes, judged = STUDY["outcomes"], STUDY["outcome_judgments"]
    gone = outcomes["row_id"][::7]
    expected = specificity(outcomes=outcomes.drop(gone.index))
    unseen = outcomes.copy()
    unseen.loc[gone.index, ["impressions", "clicks"]] = 0
    invalid = judged.assign(label=judged["label"].mask(judged["row_id"].isin(gone)))
    pd.testing.assert_series_equal(specificity(outcomes=unseen), expected)
    pd.testing.assert_series_equal(specificity(outcome_judgments=invalid), expected)


def test_steps_follow_the_scale_and_an_unordered_one_is_pass_or_not():
    scale = ["fail", "so-so", "pass"]
    plain = specificity()["odds_ratio"]
    ordered = specificity(settings=study_settings(scale=scale))["odds_ratio"]
    unordered = specificity(settings=study_settings(scale=scale, ordered=False))["odds_ratio"]
    assert (ordered**2, unordered) == pytest.approx((plain, plain))


def test_a_disputed_variant_scores_between_its_tied_labels():
    gold = STUDY["gold_labels"]
    passed = gold[gold["label"] == "pass"].assign(share=0.5)
    disputed = pd.concat([gold[gold["label"] == "fail"], passed, passed.assign(label="fail")])
    half_steps = specificity("humans", gold_labels=disputed)["odds_ratio"]
    assert half_steps == pytest.approx(specificity()["odds_ratio"] ** 2)


def test_variants_without_gold_labels_leave_the_humans_row_null():
    row = specificity("humans", gold_labels=STUDY["gold_labels"][:0])
    assert np.isnan(row["odds_ratio"])
    assert "No published variant" in row["note"]


def test_a_study_without_outcomes_has_no_rows():
    empty = {name: STUDY[name][:0] for name in ("outcomes", "outcome_judgments")}
    assert outcome_validation(**STUDY | empty).empty
