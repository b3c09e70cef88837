import numpy as np
import pandas as pd

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, noisy, study
from judge_pipeline.analysis.regressions import Evidence, regressions
from judge_pipeline_tests.analysis.planted_round import CRITERIA, gold, judgments, truth

SETTINGS = study(CRITERIA, ["a", "b", "new"])


def evidence(**agreements):
    return Evidence(drafts_of(300), gold(300), judgments(300, **agreements))


def test_a_planted_drop_is_found_on_its_own_candidate_and_criterion():
    before = evidence(a=(0.96, 0.96), b=(0.9, 0.8))
    table = regressions(SETTINGS, *evidence(a=(0.96, 0.7), b=(0.9, 0.9), new=(1, 1)), before)
    assert table[["candidate", "criterion", "change", "verdict"]].to_numpy().tolist() == [
        ["a", "clarity", 0, "unchanged"],
        ["a", "specificity", -0.26, "regressed"],
        ["b", "clarity", 0, "unchanged"],
        ["b", "specificity", 0.1, "improved"],
    ]


def test_equally_good_noisy_judges_regress_no_more_than_by_chance():
    rng, drafts, labels = np.random.default_rng(0), drafts_of(300), gold(300)

    def rerun():
        run = {name: noisy(rng, truth(300), 0.9) for name in CRITERIA}
        return Evidence(drafts, labels, judgments_of("a", run))

    tables = [regressions(SETTINGS, *rerun(), rerun()) for _ in range(40)]
    assert sum((table["verdict"] == "regressed").any() for table in tables) <= 3


def test_corrected_gold_labels_are_not_a_change_in_the_judge():
    before = evidence(a=(0.8, 0.8))
    relabelled = before._replace(gold_labels=gold_of(dict.fromkeys(CRITERIA, 1 - truth(300))))
    assert set(regressions(SETTINGS, *relabelled, before)["verdict"]) == {"unchanged"}


def test_fresh_up_is_a_warning_only_beside_a_shown_drop_on_frozen_drafts():
    fresh = judgments(375, a=(1, 1)).query("row_id >= 'd00300'")
    drafts = drafts_of(375, split=["holdout"] * 300 + ["fresh"] * 75)
    judged = pd.concat([judgments(300, a=(0.89, 0.7)), fresh])
    table = regressions(SETTINGS, drafts, gold(375), judged, evidence(a=(0.9, 0.9)))
    warned = table.loc[table["warning"], ["criterion", "split"]]
    assert warned.to_numpy().tolist() == [["specificity", "fresh"]]


def test_a_criterion_on_a_new_scale_is_not_compared():
    before = evidence(a=(0.9, 0.9))
    old = before.judgments.copy()
    old.loc[old["criterion"] == "clarity", "label"] = "3"
    table = regressions(SETTINGS, *before, before._replace(judgments=old))
    assert table["criterion"].tolist() == ["specificity"]


def test_the_first_round_has_nothing_to_compare():
    assert regressions(SETTINGS, *evidence(a=(1, 1)), None).empty
