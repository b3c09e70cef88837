import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, noisy, ratings_of, study
from judge_pipeline.analysis.human_benchmark import alt_test, human_benchmark
from judge_pipeline_tests.analysis.public_study import public_study

JUDGES = ["gpt-4o", "gpt-4o-mini", "gemini-pro", "gemini-flash", "llama-31", "mistral-v03"]
# Winning rates, then advantages, from Calderon, Reichart and Dror (2025).
PUBLISHED = {
    "review-stars": ([0.9, 0.9, 0.8, 0.6, 0.6, 0.5], [0.90, 0.89, 0.87, 0.82, 0.85, 0.83]),
    "review-aspects": ([0.9, 0.5, 0.9, 0.7, 0.6, 0.1], [0.93, 0.90, 0.94, 0.91, 0.89, 0.81]),
}


def panel_of(raters, accuracy, rows=1000):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=rows)
    ratings = pd.concat(ratings_of(rater, {"c": noisy(rng, truth, 0.9)}) for rater in raters)
    given = np.full(rows, -1) if accuracy is None else noisy(rng, truth, accuracy)
    judgments = judgments_of("judge", {"c": given})
    return study({"c": {}}, ["judge"]), drafts_of(rows), ratings, gold_of({"c": truth}), judgments


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_alt_test_gives_the_published_figures(name):
    pooled = alt_test(*public_study(name)).query("criterion == 'all'").set_index("candidate")
    found = pooled.loc[JUDGES, ["winning_rate", "advantage"]].round(2)
    assert tuple(found.T.to_numpy().tolist()) == PUBLISHED[name]


@pytest.mark.parametrize(("accuracy", "verdict"), [(0.7, "worse"), (0.9, "level"), (1, "better")])
def test_a_judge_is_measured_against_single_raters(accuracy, verdict):
    found = human_benchmark(*panel_of("abc", accuracy)).iloc[0]
    assert found["verdict"] == verdict
    assert found["rater_rater"] == pytest.approx(0.9**2 + 0.1**2, abs=0.03)
    assert found["judge_rater"] == pytest.approx(0.9 * accuracy + 0.1 * (1 - accuracy), abs=0.03)


def test_a_judge_that_never_answers_wins_nothing():
    found = alt_test(*panel_of("abc", None)).iloc[0]
    assert (found["winning_rate"], found["advantage"]) == (0, 0)


def test_one_rater_is_no_benchmark():
    assert human_benchmark(*panel_of("a", 0.9))["verdict"].tolist() == ["not_tested"]
    found = alt_test(*panel_of("a", 0.9))
    assert found["winning_rate"].isna().all()
    assert found["note"].str.contains("no rater shares 30").all()
