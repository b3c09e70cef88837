import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from judge_pipeline.stats.shares import effective_rows, gap, share


def hits(count, rows):
    return (np.arange(rows) < count).astype(float)


@pytest.mark.parametrize(("count", "rows"), [(0, 20), (240, 300), (30, 30)])
@pytest.mark.parametrize("level", [0.9, 0.95])
def test_one_unweighted_run_gives_the_wilson_interval(count, rows, level):
    expected = proportion_confint(count, rows, 1 - level, "wilson")
    assert share(hits(count, rows), level=level) == pytest.approx((count / rows, *expected))


def test_runs_that_repeat_each_other_add_nothing():
    assert share(hits(80, 100), runs=3) == pytest.approx(share(hits(80, 100)))


def test_independent_runs_count_nearly_in_full():
    rows = np.random.default_rng(0).binomial(3, 0.8, 2000) / 3
    assert effective_rows(rows, np.ones(2000), runs=3) == pytest.approx(6000, rel=0.1)


def test_misses_on_heavy_rows_leave_fewer_rows_than_kishs_figure():
    weights = np.where(np.arange(100) < 90, 1.0, 10.0)
    kish = weights.sum() ** 2 / (weights**2).sum()
    assert effective_rows(hits(95, 100), weights, runs=1) < kish
    assert effective_rows(hits(100, 100), weights, runs=1) == pytest.approx(kish)


def test_no_rows_or_no_weight_gives_no_estimate():
    assert np.isnan([*share(np.empty(0)), *share(np.ones(3), np.zeros(3))]).all()


def test_a_gap_has_newcombes_interval():
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert gap(share(hits(56, 70)), share(hits(48, 80))) == pytest.approx((0.2, *expected))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0.01, 100)), min_size=1))
def test_the_interval_holds_the_estimate_and_has_width(rows):
    runs_hit, weights = np.array(rows).T
    found = share(runs_hit / 3, weights, runs=3)
    assert 0 <= found.low <= found.estimate <= found.high <= 1
    assert found.low < found.high
