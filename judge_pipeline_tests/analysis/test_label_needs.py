import pandas as pd
import pytest

from benchmarks.calibration.rounds import drafts_of, study
from judge_pipeline.analysis.label_needs import label_needs
from judge_pipeline.tables.evidence import GOLD_LABELS
from judge_pipeline_tests.analysis.planted_round import gold


def needs(drafts, labels, **criterion):
    return label_needs(study({"clarity": criterion}, ["a"]), drafts, labels).iloc[0]


def test_an_unlabelled_holdout_is_priced_in_hours_for_the_formats_that_apply():
    found = needs(drafts_of(240, format=["ad", "seo"] * 120), GOLD_LABELS.frame(), formats=["ad"])
    assert (found["wanted"], found["labelled"], found["hours"]) == (120, 0, 1)
    assert "2 raters, 15 seconds a label" in found["note"]


def test_disputed_drafts_put_a_ceiling_on_every_judge():
    labels = gold(100).query("criterion == 'clarity'")
    tied = [labels[:50].assign(label=label, share=0.5) for label in ("fail", "pass")]
    found = needs(drafts_of(100), pd.concat([*tied, labels[50:]]))
    assert (found["disputed"], found["ceiling"], found["prevalence"]) == (50, 0.75, 0.5)
    assert "below the floor" in found["note"]


def test_uneven_weights_call_for_more_labels():
    even = needs(drafts_of(100), gold(100))["needed"]
    uneven = needs(drafts_of(100, value=[1.0, 3.0] * 50), gold(100))["needed"]
    assert uneven == pytest.approx(even * 1.25, abs=1)  # Kish's design effect, 5 / 2 ** 2


def test_a_floor_of_one_cannot_be_shown():
    assert pd.isna(needs(drafts_of(100), gold(100), floor=1)["needed"])
