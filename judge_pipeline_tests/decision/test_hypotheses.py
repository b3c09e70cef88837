import numpy as np
import pytest

from judge_pipeline.analysis.bias import bias
from judge_pipeline.decision.hypotheses import hypotheses
from judge_pipeline.tables.evidence import OUTCOMES
from judge_pipeline.tables.judging import OUTCOME_JUDGMENTS
from judge_pipeline.tables.protocol import HYPOTHESIS_NAMES
from judge_pipeline_tests.analysis.probed_study import ProbedStudy, study_settings
from judge_pipeline_tests.analysis.published_study import published_study

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NO_OUTCOMES = {"outcomes": OUTCOMES.frame(), "outcome_judgments": OUTCOME_JUDGMENTS.frame()}


def conclude(frames, **changes):
    frames = frames | {name: changes.pop(name) for name in frames.keys() & changes.keys()}
    evidence = {name: frame for name, frame in frames.items() if name != "probe_judgments"}
    table = hypotheses(**evidence | {"bias": bias(**frames)} | NO_OUTCOMES | changes)
    return table.set_index("hypothesis")


@pytest.mark.parametrize(
    ("errors", "verdict", "words"),
    [
        ((0.04, 0.04, 0.25), "supported", "lower on the subjective"),
        ((0.04, 0.35, 0.45), "contradicted", "below 0.6 on specificity"),
        ((0.1, 0.1, 0), "contradicted", "higher on the subjective"),
        ((0, 0, 0), "inconclusive", "not shown to be lower"),
    ],
)
def test_h1_needs_a_substantial_kappa_and_a_gap(errors, verdict, words):
    row = conclude(ProbedStudy(error=errors).frames()).loc["H1"]
    assert row["verdict"] == verdict
    assert words in row["note"]


def test_h1_is_inconclusive_when_a_kappa_straddles_the_floor():
    study = ProbedStudy(error=(0.04, 0, 0.4))
    study.beliefs[1, ::5] ^= True  # 80% agreement is a kappa near 0.6
    row = conclude(study.frames()).loc["H1"]
    assert row["verdict"] == "inconclusive"
    assert "reach 0.6 on specificity" in row["note"]


def test_h1_is_not_tested_without_both_kinds_of_criterion():
    table = conclude(ProbedStudy().frames(), settings=study_settings(kind="checkable"))
    assert table.loc["H1", "verdict"] == "not_tested"


def h2(study, appeal, impressions):
    published = published_study(study.truth, study.beliefs, appeal, impressions)
    return conclude(study.frames(), **published).loc["H2"]


def test_h2_is_supported_when_clicks_follow_something_else():
    appeal = np.random.default_rng(2).lognormal(0, 0.3, 300)
    assert h2(ProbedStudy(), appeal, 2000)["verdict"] == "supported"


def test_h2_is_inconclusive_when_click_noise_alone_opens_the_gap():
    study = ProbedStudy()
    row = h2(study, 1.15 ** study.truth.sum(axis=0), 300)
    assert row["verdict"] == "inconclusive"
    assert "Noise in the clicks" in row["note"]


def test_h2_is_contradicted_when_the_judge_follows_clicks_better_than_people():
    study = ProbedStudy(error=0.3)
    assert h2(study, 1.5 ** study.beliefs.sum(axis=0), 20_000)["verdict"] == "contradicted"


def test_h2_survives_human_scores_that_never_vary():
    study = ProbedStudy()
    published = published_study(np.ones_like(study.truth), study.beliefs)
    assert conclude(study.frames(), **published).loc["H2", "verdict"] == "inconclusive"


def test_h3_follows_the_bias_tests():
    table = conclude(ProbedStudy(error=0, first=0.4, long=0.8).frames())
    assert tuple(table.index) == HYPOTHESIS_NAMES
    assert table["verdict"][["H3_position", "H3_length"]].tolist() == ["supported"] * 2
    assert conclude(ProbedStudy().frames()).loc["H3_length", "verdict"] == "contradicted"
    assert conclude(ProbedStudy(probed=10).frames()).loc["H3_length", "verdict"] == "inconclusive"


def test_a_liking_for_the_second_draft_contradicts_h3():
    frames = ProbedStudy(first=0.4).frames()
    probes = frames["probe_judgments"].replace({"first": "second", "second": "first"})
    row = conclude(frames, probe_judgments=probes).loc["H3_position"]
    assert row["verdict"] == "contradicted"
    assert "shown second" in row["note"]


def test_what_was_not_measured_is_not_tested_and_says_why():
    table = conclude(ProbedStudy().frames(), settings=study_settings(probe_rows=0)).drop("H1")
    assert set(table["verdict"]) == {"not_tested"}
    assert table["note"].str.contains("data.outcomes|bias.rows").all()


def test_a_study_without_judgments_has_no_rows():
    frames = ProbedStudy(rows=20, probed=20).frames()
    empty = {name: frames[name][:0] for name in ("gold_labels", "judgments", "probe_judgments")}
    assert conclude(frames, **empty).empty
