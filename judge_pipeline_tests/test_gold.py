import statistics

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.gold import gold_labels
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.evidence import ADJUDICATIONS
from judge_pipeline_tests.synthetic import make_study

SCALE = ["weak", "middling", "strong"]


def gold(votes, ordered=True, ruling=None):
    study = make_study.settings("http://127.0.0.1", ["a=acc90:1"])
    study["rubric"]["clarity"] |= {"scale": SCALE, "ordered": ordered}
    cell = {"row_id": "a", "criterion": "clarity"}
    ratings = pd.DataFrame([cell | {"label": vote} for vote in votes])
    rulings = ADJUDICATIONS.frame([cell | {"label": ruling, "reason": "Why."}] if ruling else [])
    return gold_labels(Settings.model_validate(study), ratings, rulings)


@pytest.mark.parametrize(
    "votes, status",
    [
        (["weak"], "single"),
        (["weak", "weak"], "agreed"),
        (["weak", "weak", "strong"], "majority"),
        (["weak", "strong"], "disputed"),
    ],
)
def test_status_says_how_the_label_was_settled(votes, status):
    assert set(gold(votes)["status"]) == {status}


def test_an_adjudication_wins_and_keeps_its_reason():
    [row] = gold(["weak", "weak", "middling"], ruling="strong").to_dict("records")
    assert (row["label"], row["status"], row["reason"]) == ("strong", "adjudicated", "Why.")
    assert row["borderline"]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 2), min_size=1, max_size=7), st.booleans())
def test_labels_are_the_standard_librarys_medians_or_modes_and_share_the_draft(steps, ordered):
    medians = {statistics.median_low(steps), statistics.median_high(steps)}
    expected = medians if ordered else statistics.multimode(steps)
    found = gold([SCALE[step] for step in steps], ordered)
    assert set(found["label"]) == {SCALE[step] for step in expected}
    assert found["share"].sum() == pytest.approx(1)
