import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, study
from judge_pipeline.decision.floors import floors
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments

SETTINGS = study(CRITERIA, ["a"])


@pytest.mark.parametrize(
    ("rows", "agreement", "state"),
    [
        (300, 0.85, "cleared"),
        (300, 0.83, "provisional"),
        (300, 0.80, "provisional"),
        (10_000, 0.81, "provisional"),  # the bound clears, but a point's lead is a tie
        (300, 0.78, "not_shown"),
        (300, 0.75, "failed"),
    ],
)
def test_the_state_goes_by_the_one_sided_bound(rows, agreement, state):
    found = floors(SETTINGS, drafts_of(rows), gold(rows), judgments(rows, a=(agreement, 1))).iloc[0]
    assert found["state"] == state
    bound = proportion_confint(agreement * rows, rows, 0.1, "wilson")[0]
    assert found["bound"] == pytest.approx(bound)


@pytest.mark.parametrize(("fails", "why"), [(0, "all the same"), (1, "chance"), (10, "chance")])
def test_passing_everything_clears_nothing(fails, why):
    labels = gold_of({"c": (np.arange(100) >= fails).astype(int)})
    judged = judgments_of("a", {"c": np.ones(100, dtype=int)})
    found = floors(study({"c": {}}, ["a"]), drafts_of(100), labels, judged).iloc[0]
    assert found["state"] == "not_shown"
    assert why in found["note"]


def test_a_judge_that_never_answers_fails():
    judged = judgments_of("a", dict.fromkeys(CRITERIA, np.full(100, -1)))
    assert floors(SETTINGS, drafts_of(100), gold(100), judged)["state"][0] == "failed"


@pytest.mark.parametrize(("total_floor", "state"), [(None, None), (0.97, "failed")])
def test_the_total_weighs_criteria_not_cells(total_floor, state):
    settings = study({"clarity": {"weight": 3}, "specificity": {}}, ["a"], total_floor=total_floor)
    sparse = gold(300).query("criterion == 'clarity' or row_id >= 'd00200'")
    total = floors(settings, drafts_of(300), sparse, judgments(300, a=(0.9, 1))).iloc[-1]
    assert (total["criterion"], total["estimate"], total["state"]) == ("all", 0.925, state)


def test_tiebreak_drafts_are_pooled_at_the_holdouts_weight_and_fresh_ones_are_not():
    split = np.repeat(["tiebreak", "holdout", "fresh"], [50, 150, 100])
    drafts = drafts_of(300, split=split, weight=np.where(split == "holdout", 5.0, 40.0))
    found = floors(SETTINGS, drafts, gold(300), judgments(300, a=(0.9, 1))).iloc[0]
    assert (found["n"], found["estimate"]) == (200, 0.85)
    assert found["note"] == "includes 50 tiebreak rows"


def test_a_criterion_without_labels_is_not_shown():
    labels = gold(300).query("criterion == 'clarity'")
    table = floors(SETTINGS, drafts_of(300), labels, judgments(300, a=(1, 1)))
    assert table["state"].tolist() == ["cleared", "not_shown", None]


@pytest.mark.parametrize("column", ["group", "text"])
def test_misses_that_gather_in_a_few_groups_of_variants_or_copies_clear_nothing(column):
    rows = np.arange(300)
    labels, judged = gold_of({"c": rows % 2}), judgments_of("a", {"c": rows % 2 ^ (rows < 45)})
    alike = drafts_of(300, **{column: [f"brief {row // 5}" for row in rows]})
    apart, together = (
        floors(study({"c": {}}, ["a"]), drafts, labels, judged)
        for drafts in (drafts_of(300), alike)
    )
    assert (apart["state"][0], together["state"][0]) == ("cleared", "provisional")
    as_sixty_drafts = proportion_confint(51, 60, 0.1, "wilson")[0]
    assert together["bound"].tolist() == pytest.approx([as_sixty_drafts] * 2, abs=0.005)
