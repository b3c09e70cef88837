import numpy as np
import pytest

from benchmarks.calibration.rounds import drafts_of, study
from judge_pipeline.analysis.source_stability import source_stability
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments


def stability(source, agreement):
    judged = judgments(300, a=(agreement, 1))
    drafts = drafts_of(300, source=source)
    return source_stability(study(CRITERIA, ["a"]), drafts, gold(300), judged).iloc[0]


@pytest.mark.parametrize(
    ("agreement", "verdict"), [(0.99, "stable"), (0.95, "unresolved"), (0.85, "unstable")]
)
def test_the_verdict_goes_by_the_interval_of_the_gap(agreement, verdict):
    found = stability(np.repeat(["model", "human"], 150), agreement)
    assert (found["verdict"], found["worst_source"]) == (verdict, "model")
    assert found["gap"] == pytest.approx(2 * (1 - agreement))


@pytest.mark.parametrize("source", [None, "human"])
def test_without_two_sources_nothing_is_claimed(source):
    assert stability(source, 0.9)["verdict"] == "not_tested"
