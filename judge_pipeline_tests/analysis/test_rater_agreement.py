import krippendorff
import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.rounds import ratings_of, study
from judge_pipeline.analysis.rater_agreement import rater_agreement
from judge_pipeline_tests.analysis.public_study import public_study

SCALE = ["weak", "middling", "strong", "superb"]
# By the krippendorff package, on the CEBaB labels of Abraham et al.
ALPHAS = {
    "review-stars": {"stars": 0.678839},
    "review-aspects": {
        "food": 0.756494,
        "service": 0.689138,
        "noise": 0.344214,
        "ambiance": 0.719992,
    },
}


def alpha_of(*raters, scale=("fail", "pass"), ordered=True):
    ratings = pd.concat(
        ratings_of(f"r{index}", {"c": np.array(steps)}, scale) for index, steps in enumerate(raters)
    )
    settings = study({"c": {"scale": scale, "ordered": ordered}}, ["judge"])
    return rater_agreement(settings, ratings.dropna()).iloc[0]


@pytest.mark.parametrize("name", ALPHAS)
def test_public_labels_give_their_known_alphas(name):
    settings, _, ratings, *_ = public_study(name)
    found = rater_agreement(settings, ratings).set_index("criterion")["alpha"]
    assert found.to_dict() == pytest.approx(ALPHAS[name], abs=1e-6)


@pytest.mark.parametrize("level", ["ordinal", "nominal"])
@pytest.mark.parametrize("seed", range(3))
def test_alpha_with_missing_labels_equals_the_krippendorff_package(level, seed):
    rng = np.random.default_rng(seed)
    steps = (rng.integers(4, size=80) + rng.integers(-1, 2, (4, 80))).clip(0, 3)
    steps[rng.random(steps.shape) < 0.4] = -1
    found = alpha_of(*steps, scale=SCALE, ordered=level == "ordinal")
    expected = krippendorff.alpha(np.where(steps < 0, np.nan, steps), level_of_measurement=level)
    assert found["low"] < found["alpha"] == pytest.approx(expected)
    assert (found["items"], found["raters"]) == (((steps >= 0).sum(axis=0) > 1).sum(), 4)


@pytest.mark.parametrize("shared", [0, 1])
def test_raters_who_hardly_overlap_are_told_the_overlap_needed(shared):
    found = alpha_of([0, 1, 1 if shared else -1, -1], [-1, -1, 1, 0])
    assert np.isnan(found["alpha"])
    assert found["items"] == shared
    assert "label the same 30" in found["note"]


def test_lopsided_labels_show_their_prevalence_beside_plain_agreement():
    found = alpha_of([0] + [1] * 99, [1] * 99 + [0])
    assert found["alpha"] < 0
    assert found["pairwise"] == 0.98
    assert "99.0% of labels are 'pass'" in found["note"]


def test_one_label_throughout_is_not_perfect_agreement():
    found = alpha_of([1] * 40, [1] * 40)
    assert np.isnan(found["alpha"])
    assert "undefined" in found["note"]
