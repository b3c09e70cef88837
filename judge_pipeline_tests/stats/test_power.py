import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from judge_pipeline.stats.power import rows_to_clear


@pytest.mark.parametrize(("floor", "truth"), [(0.8, 0.9), (0.8, 0.83), (0.55, 0.65), (0.9, 0.95)])
def test_that_many_rows_clear_the_floor_about_four_times_in_five(floor, truth):
    rows = rows_to_clear(floor, truth)
    hits = np.arange(rows + 1)
    clears = proportion_confint(hits, rows, 0.1, "wilson")[0] >= floor
    assert binom.pmf(hits[clears], rows, truth).sum() == pytest.approx(0.8, abs=0.05)


def test_no_number_of_rows_clears_a_floor_that_the_judge_only_meets():
    assert rows_to_clear(0.8, 0.8) is None
