import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.stats import norm, ttest_1samp
from statsmodels.stats.contingency_tables import mcnemar

from judge_pipeline.stats.paired import paired

CHANGES = np.repeat([1.0, -1.0, 0.0], [14, 5, 81])


def test_whole_changes_give_mcnemars_test():
    expected = mcnemar([[81, 14], [5, 0]], exact=False, correction=False).pvalue
    assert paired(CHANGES).p_value == pytest.approx(expected)


def test_the_interval_ends_where_the_score_test_rejects():
    for end in paired(CHANGES).interval()[1:]:

        def deviance(down, end=end):
            return -np.log([down + end, down, 1 - 2 * down - end]) @ [14, 5, 81]

        down = minimize_scalar(deviance, bounds=(0.001, 0.3), options={"xatol": 1e-10}).x
        score = (0.09 - end) / np.sqrt((2 * down + end - end**2) / 100)
        assert abs(score) == pytest.approx(norm.ppf(0.975), abs=1e-5)


def test_many_fractional_differences_give_the_t_interval():
    differences = np.random.default_rng(0).normal(0.05, 0.3, 3000)
    expected = ttest_1samp(differences, 0).confidence_interval()
    assert paired(differences).interval()[1:] == pytest.approx(expected, abs=2e-4)


def test_identical_judges_leave_room_for_a_difference_not_yet_seen():
    test = paired(np.zeros(100))
    assert test.p_value == 1
    assert test.interval() == pytest.approx((0, -0.037, 0.037), abs=1e-3)  # Wilson, 0 of 100


def test_weights_give_the_weighted_mean():
    assert paired(np.array([1.0, 0.0]), np.array([3.0, 1.0])).estimate == 0.75


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(-12, 12), min_size=1))
def test_swapping_the_judges_mirrors_an_interval_that_has_width(thirds):
    differences = np.array(thirds) / 3
    found, mirrored = paired(differences).interval(), paired(-differences).interval()
    assert found.estimate == pytest.approx(differences.mean())
    assert found.low < found.high
    assert (found.low, found.high) == pytest.approx((-mirrored.high, -mirrored.low))
