import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.stats.groups import design_effect
from judge_pipeline.stats.kappa import bootstrap_confusion
from judge_pipeline.stats.paired import paired
from judge_pipeline.stats.shares import share


def test_with_many_groups_it_is_the_ratio_of_statsmodels_robust_variances():
    rng = np.random.default_rng(0)
    groups, weights = rng.integers(1000, size=5000), rng.uniform(1, 4, 5000)
    hits = (rng.random(5000) < rng.beta(2, 1, 1000)[groups]).astype(float)
    mean = sm.WLS(hits, np.ones(5000), weights)
    clustered = mean.fit(cov_type="cluster", cov_kwds={"groups": groups}).bse[0]
    expected = (clustered / mean.fit(cov_type="HC1").bse[0]) ** 2
    assert expected > 2
    assert design_effect(hits, weights, groups) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    "interval",
    [
        lambda gold, judged, groups: share(1.0 * (gold == judged), groups=groups),
        lambda gold, judged, groups: paired(1.0 * (judged - gold), groups=groups).interval(),
        lambda gold, judged, groups: bootstrap_confusion(
            np.eye(2)[gold], np.eye(2)[judged], rng=np.random.default_rng(0), groups=groups
        ).kappa(),
    ],
    ids=["share", "paired", "kappa"],
)
def test_four_copies_of_each_row_tell_no_more_than_one(interval):
    rng = np.random.default_rng(0)
    gold = rng.integers(2, size=300)
    judged, copies = gold ^ (rng.random(300) < 0.2), np.repeat(np.arange(300), 4)
    once = interval(gold, judged, None)
    assert interval(gold[copies], judged[copies], copies) == pytest.approx(once, abs=0.006)
    assert interval(gold, judged, np.arange(300)) == once


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 0.1, 1, 50]), st.integers(0, 4))))
def test_groups_never_narrow_an_interval(rows):
    hits, weights, groups = np.array(rows).reshape(-1, 3).T
    assert 1 <= design_effect(hits, weights, groups.astype(int)) < np.inf
