import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.stats.ppi import ppi_mean


def audit(rng, audited, prevalence, false_fail, false_pass, others=2000):
    truth = rng.random(audited + others) < prevalence
    judged = truth ^ (rng.random(len(truth)) < np.where(truth, false_fail, false_pass))
    return truth[:audited], judged[:audited], judged[audited:]


def test_a_large_audit_gives_the_formula_of_the_paper():
    labels, judged, rest = audit(np.random.default_rng(0), 5000, 0.7, 0.05, 0.3, others=20_000)
    tuned = np.cov(labels, judged)[0, 1] / ((1 + 5000 / 20_000) * np.r_[judged, rest].var())
    estimate = labels.mean() + tuned * (rest.mean() - judged.mean())
    reach = 1.96 * np.sqrt((labels - tuned * judged).var() / 5000 + (tuned * rest).var() / 20_000)
    expected = (estimate, estimate - reach, estimate + reach)
    assert ppi_mean(labels, judged, rest) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    "world", [(0.6, 0.1, 0.1), (0.95, 0.07, 0.07), (0.5, 0.2, 0), (0.85, 0, 1)]
)
def test_twenty_audit_rows_cover_the_true_pass_rate(world):
    rng = np.random.default_rng(0)
    found = np.array([ppi_mean(*audit(rng, 20, *world)) for _ in range(400)])
    assert np.mean((found[:, 1] <= world[0]) & (world[0] <= found[:, 2])) >= 0.92
    assert found[:, 0].mean() == pytest.approx(world[0], abs=0.025)


def test_a_good_judge_narrows_the_interval():
    labels, judged, rest = audit(np.random.default_rng(0), 100, 0.6, 0.03, 0.03)
    helped, alone = ppi_mean(labels, judged, rest), ppi_mean(labels, judged, rest[:0])
    assert alone.estimate == pytest.approx(labels.mean())
    assert helped.high - helped.low < 0.7 * (alone.high - alone.low)


def test_without_an_audit_there_is_no_estimate():
    assert np.isnan(ppi_mean(np.array([]), np.array([]), np.ones(50))).all()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1), st.lists(st.booleans()))
def test_the_interval_is_a_range_of_shares_round_the_estimate(audited, rest):
    estimate, low, high = ppi_mean(*np.array(audited).T, np.array(rest))
    assert 0 <= low <= estimate <= high <= 1
    assert low < high
