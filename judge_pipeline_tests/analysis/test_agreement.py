import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from benchmarks.calibration.rounds import drafts_of, gold_of, judgments_of, noisy, study
from judge_pipeline.analysis.agreement import agreement, confusion

SCALE = ["weak", "middling", "strong", "superb"]
GRADED = study({"c": {"scale": SCALE, "pass_from": "strong"}}, ["judge"])
BINARY = study({"c": {}}, ["judge", "other"])


def graded(seed, rows=120):
    rng = np.random.default_rng(seed)
    truth = np.random.default_rng(0).integers(4, size=rows)
    return truth, (truth + rng.choice([0, 0, 0, 1, -1, 2], rows)).clip(0, 3)


def metrics(settings, drafts, gold, judgments, part="all"):
    table = agreement(settings, drafts, gold, judgments)
    return table[table["slice"] == part].set_index("metric")


def binary(truth, *runs, part="all", **columns):
    judgments = judgments_of("judge", *({"c": np.array(run)} for run in runs))
    gold = gold_of({"c": np.array(truth)})
    return metrics(BINARY, drafts_of(len(truth), **columns), gold, judgments, part)


def test_one_run_gives_the_figures_of_other_libraries_in_the_order_of_the_scale():
    truth, given = graded(1)
    gold, judgments = gold_of({"c": truth}, SCALE), judgments_of("judge", {"c": given}, scale=SCALE)
    found = metrics(GRADED, drafts_of(120), gold, judgments)["estimate"]
    expected = {
        "exact": np.mean(truth == given),
        "within_one": np.mean(abs(truth - given) <= 1),
        "kappa": cohen_kappa_score(truth, given),
        "weighted_kappa": cohen_kappa_score(truth, given, weights="quadratic"),
        "spearman": spearmanr(truth, given).statistic,
        "mean_offset": np.mean(given - truth),
        "false_pass": np.mean(given[truth < 2] >= 2),
        "false_fail": np.mean(given[truth >= 2] < 2),
        "baseline": np.bincount(truth).max() / 120,
        "invalid": 0,
    }
    assert found.dropna().to_dict() == pytest.approx(expected)
    alphabetical = cohen_kappa_score(gold["label"], judgments["label"], weights="quadratic")
    assert abs(found["weighted_kappa"] - alphabetical) > 0.05

    table = confusion(GRADED, drafts_of(120), gold, judgments)
    counts = table.pivot(index="gold_label", columns="label", values="rows").loc[SCALE, SCALE]
    assert counts.to_numpy() == pytest.approx(confusion_matrix(truth, given))


@pytest.mark.parametrize("part", ["all", "weighted"])
def test_disputes_repeats_and_invalid_replies_act_as_sample_weights(part):
    runs = [graded(seed)[1] for seed in (1, 2, 3)]
    runs[0][::7] = -1
    gold = gold_of({"c": graded(0)[0]}, SCALE)
    gold.loc[:19, "share"] = 0.5
    tied = gold[:20].assign(label=np.where(gold["label"][:20] == "weak", "middling", "weak"))
    gold, drafts = pd.concat([gold, tied]), drafts_of(120, value=np.linspace(1, 5, 120))
    judgments = judgments_of("judge", *({"c": run} for run in runs), scale=SCALE)

    found = metrics(GRADED, drafts, gold, judgments, part)
    pairs = gold.merge(judgments, on="row_id").merge(drafts, on="row_id")
    pairs["w"] = pairs["share"] * (pairs["value"] if part == "weighted" else 1)
    exact = np.average(pairs["label_x"] == pairs["label_y"], weights=pairs["w"])
    assert found.loc["exact", ["estimate", "n"]].tolist() == pytest.approx([exact, 120])
    valid = pairs.dropna(subset="label_y")
    for metric, weights in (("kappa", None), ("weighted_kappa", "quadratic")):
        expected = cohen_kappa_score(
            valid["label_x"],
            valid["label_y"],
            labels=SCALE,
            weights=weights,
            sample_weight=valid["w"],
        )
        assert found.loc[metric, "estimate"] == pytest.approx(expected)


def test_an_invalid_reply_is_a_miss_but_neither_a_flip_nor_a_fail():
    found = binary([1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 0, 1], [-1, 1, 0, 0])["estimate"]
    expected = {"exact": 10 / 12, "invalid": 1 / 12, "self_agreement": 3 / 4, "false_fail": 0}
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_one_label_gold_has_no_kappa_and_says_why():
    found = binary([1] * 50, [1] * 50)
    assert found.loc["exact", "estimate"] == 1 > found.loc["exact", "low"]
    assert found.loc["kappa", ["estimate", "low", "high"]].isna().all()
    assert "all the same" in found.loc["kappa", "note"]


def test_passing_everything_on_lopsided_gold_only_equals_the_baseline():
    found = binary([1] * 99 + [0], [1] * 100)["estimate"]
    assert found[["exact", "baseline", "kappa", "false_pass"]].tolist() == [0.99, 0.99, 0, 1]


def test_a_partly_labelled_stratum_keeps_its_whole_weight():
    drafts = drafts_of(8, stratum=["a", "b"] * 4, weight=[9.0, 1.0] * 4)
    gold = gold_of({"c": np.ones(8, dtype=int)}).drop([2, 4, 6])
    judgments = judgments_of("judge", {"c": np.array([1, 0] * 4)})
    found = metrics(BINARY, drafts, gold, judgments, "weighted").loc["exact"]
    assert (found["estimate"], found["note"]) == (0.9, "partial: 5 of 8 holdout rows")


def test_slices_hold_their_own_drafts_and_have_intervals():
    split = ["holdout"] * 8 + ["fresh"] * 2 + ["tiebreak"] * 2
    drafts = drafts_of(12, split=split, format=["ad", "seo"] * 6, source=["model", None, None] * 4)
    gold = gold_of({"c": np.arange(12) // 2 % 2}).assign(borderline=np.arange(12) < 3)
    table = agreement(BINARY, drafts, gold, judgments_of("judge", {"c": np.arange(12) % 2}))
    assert table[table["metric"] == "exact"].set_index("slice")["n"].to_dict() == {
        "all": 8,
        "weighted": 8,
        "fresh": 2,
        "format=ad": 4,
        "format=seo": 4,
        "source=model": 3,
        "difficulty=borderline": 3,
        "difficulty=easy": 5,
    }
    known = table.dropna(subset="estimate")
    assert (known["low"] < known["high"]).all()
    assert table["note"][table["estimate"].isna()].notna().all()


def test_figures_depend_neither_on_row_order_nor_on_other_candidates():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=60)
    drafts, gold = drafts_of(60, value=rng.uniform(1, 3, 60)), gold_of({"c": truth})
    own, other = (judgments_of(n, {"c": noisy(rng, truth, 0.8)}) for n in ("other", "judge"))
    shuffled = (f.sample(frac=1, random_state=0) for f in (drafts, gold, pd.concat([own, other])))
    beside = agreement(BINARY, *shuffled).query("candidate == 'other'").reset_index(drop=True)
    pd.testing.assert_frame_equal(agreement(BINARY, drafts, gold, own), beside, check_exact=True)
