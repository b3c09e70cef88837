import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from judge_pipeline.stats.multiple import benjamini_yekutieli, holm


@pytest.mark.parametrize(("adjust", "name"), [(holm, "holm"), (benjamini_yekutieli, "fdr_by")])
def test_adjustments_equal_statsmodels_and_skip_tests_not_made(adjust, name):
    p_values = np.random.default_rng(0).random(12) ** 4
    expected = multipletests(p_values, method=name)[1]
    assert adjust([np.nan, *p_values]) == pytest.approx([np.nan, *expected], nan_ok=True)
    assert len(adjust([])) == 0
