import pytest

from benchmarks.calibration.rounds import drafts_of, study
from judge_pipeline.analysis.comparisons import comparisons
from judge_pipeline_tests.analysis.planted_round import gold, judgments


def test_candidates_are_compared_on_each_criterion_and_on_the_weighted_total():
    settings = study({"clarity": {"weight": 3}, "specificity": {}}, ["a", "b"])
    judged = judgments(300, a=(0.9, 0.9), b=(0.9, 0.7))
    table = comparisons(settings, drafts_of(300), gold(300), judged).set_index("candidate")
    assert table.loc["a", "criterion"].tolist() == ["clarity", "specificity", "all"]
    assert table.loc["a", "difference"].tolist() == pytest.approx([0, 0.2, 0.05])
    assert table["verdict"].tolist() == ["level", "better", "better", "level", "worse", "worse"]


def test_only_drafts_that_both_judged_are_compared():
    settings = study({"clarity": {}, "specificity": {}}, ["a", "b"])
    judged = judgments(300, a=(0.9, 0.9), b=(0.9, 0.9)).query(
        "candidate == 'a' or row_id < 'd00025'"
    )
    table = comparisons(settings, drafts_of(300), gold(300), judged)
    assert set(zip(table["n"], table["difference"], table["verdict"], strict=True)) == {
        (25, 0, "unresolved")
    }
