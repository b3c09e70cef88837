from functools import cache

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, study
from judge_pipeline.decision.criterion_decisions import criterion_decisions
from judge_pipeline.decision.floors import floors
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.tables.agreement import SOURCE_STABILITY
from judge_pipeline.tables.protocol import BIAS
from judge_pipeline_tests.analysis.planted_round import gold, judgments

RUBRIC = {"clarity": {}, "specificity": {"kind": "subjective"}, "fits": {"max_width": {"ad": 30}}}
SETTINGS = study(RUBRIC, ["a"])
KEY = {"candidate": "a", "criterion": "clarity", "n": 100}


@cache
def standing(clarity=0.95, specificity=0.95):
    return floors(SETTINGS, drafts_of(300), gold(300), judgments(300, a=(clarity, specificity)))


def decide(floors, alpha=0.85, stability=(), bias=()):
    alphas = pd.DataFrame({"criterion": list(SETTINGS.criteria), "alpha": alpha})
    tables = floors, alphas, SOURCE_STABILITY.frame(stability), BIAS.frame(bias)
    return criterion_decisions(SETTINGS, *tables).set_index("criterion")


def detected(test, criteria=("clarity", "all")):
    return [{**KEY, "criterion": name, "test": test, "verdict": "detected"} for name in criteria]


def test_a_proven_criterion_and_a_rule_are_automated_until_the_model_changes():
    table = decide(standing())
    assert table["use"].to_dict() == dict.fromkeys(RUBRIC, "automate")
    assert "95% of drafts (300 checked; 80% required)" in table.loc["clarity", "caveat"]
    assert "not been tested for bias" in table.loc["clarity", "caveat"]
    assert "new model version" in table.loc["clarity", "next_step"]


@pytest.mark.parametrize(
    ("test", "warning"),
    [
        ("length", "rewards padding"),
        ("source_label", "who wrote"),
        ("self_preference", "own model family"),
        ("rubric_stability", "rearranged"),
    ],
)
def test_a_bias_keeps_its_own_criterion_from_being_automated(test, warning):
    table = decide(standing(), bias=detected(test))
    assert table["use"].tolist() == ["advisory", "automate", "automate"]
    assert warning in table.loc["clarity", "caveat"]
    assert "as a whole" in table.loc["specificity", "caveat"]


def test_position_bias_is_only_a_caveat():
    found = decide(standing(), bias=detected("position")).loc["clarity"]
    assert found["use"] == "automate"
    assert "one at a time" in found["caveat"]


def test_instability_across_sources_keeps_it_advisory():
    unstable = [{**KEY, "verdict": "unstable", "worst_source": "model"}]
    found = decide(standing(), stability=unstable).loc["clarity"]
    assert found["use"] == "advisory"
    assert "model-written" in found["caveat"]


def test_a_cleared_floor_with_doubtful_kappa_is_advisory():
    low_kappa = standing().assign(kappa_low=0.59)
    assert decide(low_kappa).loc["clarity", "use"] == "advisory"


@pytest.mark.parametrize(
    ("failing", "use", "step"),
    [
        (30, "automate", "spot checks"),
        (20, "advisory", "fail: 10 more"),
        (0, "human", "good and bad"),
    ],
)
def test_automation_needs_thirty_drafts_of_the_rarer_outcome(failing, use, step):
    truth = dict.fromkeys(SETTINGS.criteria, (np.arange(300) >= failing).astype(int))
    perfect = floors(SETTINGS, drafts_of(300), gold_of(truth), judgments_of("a", truth))
    found = decide(perfect).loc["clarity"]
    assert found["use"] == use
    assert step in found["next_step"]


@pytest.mark.parametrize(
    ("agreement", "alpha", "use", "step"),
    [
        (0.7, 0.3, "human", "Rewrite the rubric"),
        (0.7, 0.85, "human", "Rewrite the prompt"),
        (0.7, np.nan, "human", "Before rejecting the judge, have two editors"),
        (0.83, 0.85, "advisory", "Label about 755 more"),
    ],
)
def test_the_next_step_points_at_the_rubric_the_prompt_or_the_labels(agreement, alpha, use, step):
    found = decide(standing(agreement), alpha).loc["clarity"]
    assert (found["use"], found["show_to_reviewers"]) == (use, use != "human")
    assert found["next_step"].startswith(step)


@pytest.mark.parametrize(
    ("facts", "role"), [(0.95, "Use it to screen facts"), (0.6, "Triage only")]
)
def test_a_judge_weak_on_taste_screens_facts_or_only_triages(facts, role):
    assert decide(standing(facts, 0.6))["role"].str.startswith(role).all()


def test_a_classifier_that_falls_short_is_not_told_to_rewrite_its_prompt():
    trained = SETTINGS.model_copy(update={"candidates": {"a": Candidate(classifier="ngrams")}})
    alphas = pd.DataFrame({"criterion": list(SETTINGS.criteria), "alpha": 0.85})
    tables = standing(clarity=0.6), alphas, SOURCE_STABILITY.frame(), BIAS.frame()
    assert criterion_decisions(trained, *tables)["next_step"][0].startswith("Label more working")
