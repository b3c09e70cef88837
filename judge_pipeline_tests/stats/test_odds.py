import numpy as np
import pytest
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.contingency_tables import StratifiedTable

from judge_pipeline.stats.odds import Variants, noise_share, odds_ratio, top_pick_lift


def campaigns(score, ratio=1.3, size=4, impressions=2000, spread=0.0, base=0.02):
    rng = np.random.default_rng(0)
    campaign = np.arange(len(score)) // size
    odds = base * rng.uniform(0.3, 2, len(score))[campaign] * ratio**score
    odds *= rng.lognormal(0, spread, len(score))
    shown = np.full(len(score), impressions)
    every = Variants(campaign, shown, rng.binomial(shown, odds / (1 + odds)), score)
    return every.where(every.comparable())


def test_two_scores_give_the_mantel_haenszel_estimate_of_statsmodels():
    v = campaigns(np.arange(80) % 2, size=2, spread=0.3)
    tables = np.column_stack([v.clicks, v.impressions - v.clicks]).reshape(-1, 2, 2)[:, ::-1]
    assert odds_ratio(v).estimate == pytest.approx(StratifiedTable(list(tables)).oddsratio_pooled)


def test_five_scores_match_statsmodels_logit_with_campaign_terms_and_clustered_errors():
    v = campaigns(np.random.default_rng(1).integers(0, 5, 400), ratio=1.1, spread=0.1)
    terms = np.column_stack([v.score, np.eye(v.campaigns)[v.campaign]])
    counts = np.column_stack([v.clicks, v.impressions - v.clicks])
    clusters = {"groups": v.campaign, "use_correction": False}
    fit = GLM(counts, terms, family=Binomial()).fit(cov_type="cluster", cov_kwds=clusters)
    found = odds_ratio(v)
    assert found.estimate == pytest.approx(np.exp(fit.params[0]), rel=1e-3)
    assert np.log(found.high / found.low) == pytest.approx(2 * 1.96 * fit.bse[0], rel=0.1)


def test_one_impression_per_variant_does_not_inflate_the_estimate():
    v = campaigns(np.arange(20_000) % 2, ratio=2.0, size=2, impressions=1, base=0.5)
    assert odds_ratio(v).estimate == pytest.approx(2, rel=0.1)  # the logit would give 4


def test_identical_campaigns_keep_their_binomial_error():
    campaign, score = np.divmod(np.arange(20), 2)
    v = Variants(campaign, np.full(20, 1000), 20 + 10 * score, score)
    woolf = np.sqrt(1 / 200 + 1 / 300 + 1 / 9800 + 1 / 9700)
    found, lift = odds_ratio(v), top_pick_lift(v)
    assert np.log(found.high / found.estimate) == pytest.approx(1.96 * woolf, rel=0.01)
    assert lift.estimate == pytest.approx(30 / 25 - 1)
    assert lift.high - lift.low > 0.1


def test_variants_tied_at_the_top_share_the_pick():
    campaign = np.repeat(np.arange(10), 3)
    v = Variants(campaign, np.full(30, 1000), np.tile([10, 20, 60], 10), np.tile([0, 1, 1], 10))
    assert top_pick_lift(v).estimate == pytest.approx(40 / 30 - 1)


@pytest.mark.parametrize(("spread", "expected"), [(0, 1), (0.15, 1 / (1 + 45 * 0.15**2))])
def test_the_noise_share_falls_as_variants_truly_differ(spread, expected):
    v = campaigns(np.arange(4000) % 2, ratio=1.0, spread=spread)  # about 45 clicks a variant
    assert noise_share(v) == pytest.approx(expected, abs=0.05)
