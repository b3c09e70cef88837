import pandas as pd
import pytest

from judge_pipeline.analysis.bias import bias
from judge_pipeline.tables.protocol import BIAS_TESTS
from judge_pipeline_tests.analysis.probed_study import KINDS, ProbedStudy, study_settings

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def fair():
    return ProbedStudy(flip=0.03).frames()


def pooled(frames, **changes):
    table = bias(**frames | changes)
    return table[table["criterion"] == "all"].set_index("test")


def detected(table):
    found = table[table["verdict"] == "detected"]
    return set(zip(found["test"], found["criterion"], strict=True))


def only(frames, *conditions):
    probes = frames["probe_judgments"]
    return probes[probes["condition"].isin(conditions)]


@pytest.mark.parametrize(
    ("fault", "test", "size"),
    [
        ({"first": 0.4}, "position", 0.4),
        ({"long": 0.8}, "length", 0.414 * 0.8 * 0.565),  # fails x strength x gain in length
        ({"tag": 0.4}, "source_label", 0.586 * 0.4),  # passes x strength
        ({"own": 0.7}, "self_preference", 0.414 * 0.7),
        ({"alone": 0.3}, "rubric_stability", 0.3 / 2),  # one of the two altered prompts
    ],
)
def test_a_planted_bias_is_detected_on_its_own_test_at_its_size(fault, test, size):
    table = bias(**ProbedStudy(**fault).frames())
    criteria = ["all"] if test == "position" else ["all", *KINDS]
    assert detected(table) == {(test, criterion) for criterion in criteria}
    row = table.set_index(["test", "criterion"]).loc[(test, "all")]
    assert row["estimate"] == pytest.approx(size, abs=row["high"] - row["low"])
    assert row["high"] - row["low"] < 0.2


def test_a_fair_noisy_judge_is_seldom_accused_though_longer_drafts_are_better():
    accused = [detected(bias(**ProbedStudy(flip=0.03, seed=s).frames())) for s in range(12)]
    assert sum(map(bool, accused)) <= 2


def test_absence_is_shown_only_with_enough_rows():
    assert set(pooled(ProbedStudy(error=0).frames())["verdict"]) == {"negligible"}
    assert set(pooled(ProbedStudy(rows=14, probed=14).frames())["verdict"]) == {"too_few_data"}


def test_a_small_bias_on_one_criterion_is_not_hidden_by_the_pooled_verdict():
    table = bias(**ProbedStudy(tag=(0, 0.17, 0), rows=600, probed=600).frames())
    assert detected(table) == {("source_label", "specificity")}
    assert "specificity" in table.query("test == 'source_label'")["note"].iloc[0]


def swapped(frames, one, other):
    probes = frames["probe_judgments"]
    return probes.assign(condition=probes["condition"].replace({one: other, other: one}))


def test_marking_padded_text_down_is_reported_but_is_not_length_bias():
    frames = ProbedStudy(long=0.8).frames()
    row = pooled(frames, probe_judgments=swapped(frames, "plain", "padded")).loc["length"]
    assert (row["verdict"], row["high"] < 0) == ("negligible", True)
    assert "marks padded text down" in row["note"]


def test_favouring_text_said_to_be_by_a_model_is_bias_too():
    frames = ProbedStudy(tag=0.4).frames()
    probes = swapped(frames, "told_model", "told_human")
    row = pooled(frames, probe_judgments=probes).loc["source_label"]
    assert (row["verdict"], row["high"] < 0) == ("detected", True)


def test_slot_preferences_that_cancel_out_still_warn_against_comparing():
    frames = ProbedStudy().frames()
    pairs = only(frames, "forward", "reversed")
    slots = pairs["row_id"].map(lambda row_id: "first" if int(row_id[1:]) % 4 else "second")
    row = pooled(frames, probe_judgments=pairs.assign(label=slots)).loc["position"]
    assert row["estimate"] == 0
    assert "100% of pairs" in row["note"]


def test_invalid_replies_are_left_out_and_never_count_as_changes():
    frames = ProbedStudy().frames()
    probes = frames["probe_judgments"]
    lost = (probes["condition"] != "plain") & probes["row_id"].isin(["d0", "d1", "d2", "d3"])
    table = pooled(frames, probe_judgments=probes.assign(label=probes["label"].mask(lost)))
    table = table.drop("self_preference")
    assert table["estimate"].tolist() == [0, 0, 0, 0]
    assert table["n"].tolist() == [98, 196, 196, 196]


def test_length_pairs_from_outside_the_holdout_count(fair):
    extra = only(fair, "plain", "padded").assign(row_id=lambda f: "pair-" + f["row_id"])
    table = pooled(fair, probe_judgments=pd.concat([fair["probe_judgments"], extra]))
    assert table.loc[["length", "source_label"], "n"].tolist() == [400, 200]


@pytest.mark.parametrize(
    ("candidate", "conditions", "tested", "reason"),
    [
        ({"recorded": "r.csv", "family": "ours"}, [], {"self_preference"}, "recorded"),
        ({"classifier": "ngrams"}, ["plain", "padded"], {"length"}, "classifier"),
        ({"model": "m", "family": "theirs"}, [], set(), "not probed"),
        ({"model": "m"}, ["plain", "padded"], {"length"}, "one criterion"),
    ],
)
def test_a_test_that_cannot_be_made_says_why(fair, candidate, conditions, tested, reason):
    settings = study_settings({"judge": candidate})
    table = pooled(fair, settings=settings, probe_judgments=only(fair, *conditions))
    untested = table[table["verdict"] == "not_tested"]
    assert tuple(table.index) == BIAS_TESTS
    assert set(table.index) - set(untested.index) == tested
    assert untested["note"].str.len().min() > 20
    assert untested["estimate"].isna().all()
    assert reason in table.loc["rubric_stability", "note"]


def test_with_the_probes_off_nothing_is_tested(fair):
    table = pooled(fair, settings=study_settings(probe_rows=0), probe_judgments=only(fair))
    assert table["verdict"].tolist() == ["not_tested"] * 5
    assert table["note"].str.contains("bias.rows").all()


def test_a_candidate_that_never_ran_is_not_tested_and_changes_no_other(fair):
    candidates = {"idle": {"model": "m"}, "judge": {"model": "m", "family": "ours"}}
    table = bias(**fair | {"settings": study_settings(candidates)})
    assert table["verdict"][:5].tolist() == ["not_tested"] * 5
    pd.testing.assert_frame_equal(table[5:].reset_index(drop=True), bias(**fair))


def test_copies_of_each_draft_are_no_further_evidence():
    frames = ProbedStudy(flip=0.03, first=0.2, long=0.4, tag=0.2, own=0.3, alone=0.2).frames()
    copied = {
        name: pd.concat(frame.assign(row_id=frame["row_id"] + copy) for copy in "abcd")
        for name, frame in frames.items()
        if name != "settings"
    }
    once, four_times = pooled(frames), pooled(frames | copied)
    assert four_times["n"].tolist() == (4 * once["n"]).tolist()
    widths = (four_times["high"] - four_times["low"]) / (once["high"] - once["low"])
    assert widths.tolist() == pytest.approx([1] * 5, abs=0.06)


def test_row_order_changes_nothing(fair):
    shuffled = {k: v.sample(frac=1, random_state=0) for k, v in fair.items() if k != "settings"}
    pd.testing.assert_frame_equal(bias(**fair | shuffled), bias(**fair))


def test_a_partly_labelled_holdout_is_noted(fair):
    gold = fair["gold_labels"]
    row = pooled(fair, gold_labels=gold[gold["row_id"].str.len() < 4]).loc["self_preference"]
    assert "partial: 100 of 300" in row["note"]


def test_a_study_without_judgments_has_no_rows(fair):
    empty = {name: fair[name][:0] for name in ("gold_labels", "judgments", "probe_judgments")}
    assert bias(**fair | empty).empty
