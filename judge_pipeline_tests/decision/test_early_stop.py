import numpy as np
import pytest

from benchmarks.calibration.rounds import drafts_of, study
from judge_pipeline.decision.early_stop import clearly_failed
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments

SETTINGS = study(CRITERIA, ["a"])


# At a floor of 80%, 15 or fewer hits in 25 has a chance of 0.017, and 13 or fewer of 0.0015.
@pytest.mark.parametrize(
    ("hits", "looks", "stop"), [(15, 1, True), (15, 12, False), (13, 12, True)]
)
def test_more_looks_ask_for_clearer_failure(hits, looks, stop):
    so_far = judgments(25, a=(1, hits / 25))
    assert clearly_failed(SETTINGS, drafts_of(300), gold(300), so_far, looks) is stop


def test_misses_on_drafts_of_little_value_stop_nothing():
    drafts = drafts_of(300, value=np.where(np.arange(300) < 15, 0.01, 1))
    assert not clearly_failed(SETTINGS, drafts, gold(300), judgments(25, a=(1, 0.4)), looks=12)


def test_unlabelled_drafts_stop_nothing():
    unlabelled = gold(300).query("row_id >= 'd00025'")
    assert not clearly_failed(SETTINGS, drafts_of(300), unlabelled, judgments(25, a=(0, 0)), 12)
