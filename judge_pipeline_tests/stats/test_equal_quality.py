import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS
from statsmodels.sandbox.regression.gmm import IV2SLS

from judge_pipeline.stats.equal_quality import group_gap, instrumented_slope, matched_pairs


def test_the_group_gap_matches_a_regression_with_stratum_terms_and_clustered_errors():
    rng = np.random.default_rng(0)
    rows = np.repeat(np.arange(500), 2)
    in_group = (rng.random(500) < 0.3)[rows]
    strata = rng.binomial(2, 0.4 + 0.2 * in_group)
    errors = 0.2 * in_group - 0.3 * strata + rng.normal(0, 0.3, 500)[rows]
    terms = np.column_stack([in_group, np.eye(3)[strata]])
    fit = OLS(errors, terms).fit(cov_type="cluster", cov_kwds={"groups": rows})
    gap = group_gap(errors, strata, rows, in_group, rows)
    assert gap.estimate == pytest.approx(fit.params[0])
    assert gap.error == pytest.approx(fit.bse[0], rel=0.03)


def test_groups_that_never_share_a_stratum_cannot_be_compared():
    in_group = np.arange(100) < 50
    rows = np.arange(100)
    assert np.isnan(group_gap(np.zeros(100), in_group, rows, in_group, rows).estimate)


def test_pairs_are_disjoint_alike_in_quality_and_unlike_in_length():
    strata, lengths = np.array([[0, 1, 0, 0, 0, 1, 2, 0], [50, 7, 10, 40, 20, 7, 9, 30]])
    shorter, longer = matched_pairs(strata, lengths)
    assert (lengths[shorter].tolist(), lengths[longer].tolist()) == ([10, 20], [40, 50])


def test_the_instrumented_slope_is_two_stage_least_squares_taken_both_ways():
    rng = np.random.default_rng(0)
    quality = rng.random(400)
    lengths, scores, first, second = quality + rng.normal(0, 0.2, (4, 400))
    known = np.kron(np.eye(2), np.c_[lengths, np.ones(400)])  # separate terms for each rater
    rated, instrument = (np.c_[known, np.r_[a, b]] for a, b in [(first, second), (second, first)])
    expected = IV2SLS(np.tile(scores, 2), rated, instrument).fit().params[[0, 2]].mean()
    assert instrumented_slope(scores, lengths, first, second).estimate == pytest.approx(expected)
