import numpy as np
import pytest

from judge_pipeline.stats.probes import criterion_p_values, extra_changes, rise, verdict
from judge_pipeline.stats.student import Student


def test_a_rise_counts_the_direction_of_a_change_and_not_its_size():
    before = np.array([[3, 0, 0], [1, 1, 1], [0, 1, 2], [0, 0, 0]])
    after = np.array([[0, 0, 1], [0, 1, 0], [0, 1, 0], [1, 0, 0]])
    assert rise(before, after, np.arange(3)) == pytest.approx([1, 0, -2 / 3, np.nan], nan_ok=True)


def test_extra_changes_need_two_plain_runs_to_subtract():
    plain, altered = np.array([[3, 0], [2, 1], [1, 0]]), np.array([[0, 1], [1, 0], [0, 1]])
    assert extra_changes(plain, altered) == pytest.approx([1, 1 / 3 - 2 / 3, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("estimate", "error", "p_value", "expected"),
    [
        (0.02, 0.005, 0.001, "negligible"),
        (0.04, 0.01, 0.001, "detected"),
        (-0.2, 0.01, 0.001, "detected"),
        (0.0, 0.04, 1.0, "too_few_data"),
    ],
)
def test_smallness_comes_before_significance(estimate, error, p_value, expected):
    assert verdict(Student(estimate, error, 100), p_value, one_sided=False) == expected


def test_no_criterion_is_more_significant_than_its_test():
    assert criterion_p_values(0.02, [0.001, 0.03, 0.5]) == pytest.approx([0.02, 0.06, 0.5])
