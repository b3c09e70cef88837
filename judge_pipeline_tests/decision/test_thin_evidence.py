"""Every table can be made, and reads properly, before a study has all of its evidence."""

import inspect

import pytest

from benchmarks.calibration.rounds import drafts_of, study
from judge_pipeline.analysis.agreement import agreement, confusion
from judge_pipeline.analysis.comparisons import comparisons
from judge_pipeline.analysis.costs import costs
from judge_pipeline.analysis.human_benchmark import alt_test, human_benchmark
from judge_pipeline.analysis.label_needs import label_needs
from judge_pipeline.analysis.rater_agreement import rater_agreement
from judge_pipeline.analysis.regressions import Evidence, regressions
from judge_pipeline.analysis.source_stability import source_stability
from judge_pipeline.decision.criterion_decisions import criterion_decisions
from judge_pipeline.decision.floors import floors
from judge_pipeline.decision.selection import selection
from judge_pipeline.decision.tiebreak_plan import tiebreak_plan
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS, RATINGS
from judge_pipeline.tables.judging import JUDGMENTS, RUN_RECORDS
from judge_pipeline.tables.protocol import BIAS
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments

STEPS = (
    *(rater_agreement, label_needs, agreement, confusion, costs, comparisons, source_stability),
    *(human_benchmark, alt_test, regressions, floors, selection, tiebreak_plan),
    criterion_decisions,
)
HELD_OUT = drafts_of(40, split=["holdout"] * 30 + ["tiebreak"] * 10)
JUDGED = judgments(30, a=(0.9, 0.9), b=(1, 1))


def make_all(**given):
    known = {
        t.name: t.frame() for t in (DRAFTS, GOLD_LABELS, RATINGS, JUDGMENTS, RUN_RECORDS, BIAS)
    }
    known |= {"settings": study(CRITERIA, ["a", "b", "never_run"]), **given}
    known["previous"] = Evidence(*(known[name] for name in Evidence._fields))
    for step in STEPS:
        known[step.__name__] = step(*(known[name] for name in inspect.signature(step).parameters))
    return {step.__name__: known[step.__name__] for step in STEPS}


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ({}, set()),
        ({"drafts": HELD_OUT}, {"label_needs"}),
        ({"drafts": HELD_OUT, "judgments": JUDGED}, {"label_needs"}),
        ({"drafts": HELD_OUT, "gold_labels": gold(40)}, {"label_needs"}),
    ],
)
def test_without_labels_or_judgments_there_are_no_figures(given, filled):
    assert {name for name, table in make_all(**given).items() if len(table)} == filled


@pytest.mark.parametrize(
    "given",
    [
        {"gold_labels": gold(1)},
        {"gold_labels": gold(40).query("criterion == 'clarity'")},
        {"judgments": JUDGED.assign(label=None)},
        {"drafts": HELD_OUT.assign(value=0.0)},
    ],
)
def test_thin_evidence_chooses_nobody_and_explains_itself(given):
    tables = make_all(**{"drafts": HELD_OUT, "gold_labels": gold(40), "judgments": JUDGED, **given})
    assert tables["selection"]["selected"].tolist() == [False, False]
    prose = [tables["selection"]["reason"], tables["label_needs"]["note"]]
    prose += [tables["criterion_decisions"][column] for column in ("caveat", "next_step")]
    assert not any(words.str.contains(r"\b(?:nan|inf|None)\b|\(\)").any() for words in prose)
