"""The outcome analysis and the hypotheses, on simulated campaigns and judges."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.calibration.harness import Case, Measure, covers
from judge_pipeline.decision.hypotheses import h2_conclusion
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.kappa import bootstrap_confusion, kappa_influence
from judge_pipeline.stats.kappa_gap import kappa_gap
from judge_pipeline.stats.odds import FEWEST_CAMPAIGNS, Variants, odds_ratio, top_pick_lift
from judge_pipeline.stats.tracking import tracking

Generator = np.random.Generator
Outcome = dict[Measure, bool]


@dataclass(frozen=True)
class Campaigns:
    """Click rates differ ninefold between campaigns, and by a fifth between variants for no reason.

    Campaigns with higher rates also score higher, which would mislead a pooled correlation.
    """

    odds_ratio: float = 1.0
    variants: int = 4
    prevalence: float = 0.6
    steps: int = 1
    unevenness: float = 0  # the standard deviation of the log of a campaign's size
    times: int = 1  # where few campaigns hold unlike scores, more are needed

    def draw(self, rng: Generator, rows: int) -> Variants:
        count = self.times * rows // self.variants
        campaign = np.repeat(np.arange(count), self.variants)
        appeal = rng.random(count)[campaign]
        score = rng.binomial(self.steps, 1 - (1 - self.prevalence) * (1.25 - appeal / 2))
        odds = (0.005 + 0.04 * appeal) * self.odds_ratio ** (score - self.steps)
        odds *= rng.lognormal(0, 0.2, len(score))
        shown = np.ceil(2000 * rng.lognormal(0, self.unevenness, count))[campaign]
        every = Variants(campaign, shown, rng.binomial(shown.astype(int), odds / (1 + odds)), score)
        return every.where(every.comparable())


def association(world: Campaigns, rng: Generator, rows: int) -> Outcome:
    variants = world.draw(rng, rows)
    if variants.campaigns < FEWEST_CAMPAIGNS:
        return {}
    found = odds_ratio(variants)
    if world.odds_ratio == 1:
        return {"false alarms": not found.low <= 1 <= found.high}
    return covers(found, world.odds_ratio) | {"power": found.low > 1}


def lift(rng: Generator, rows: int) -> Outcome:
    """Pairs in which the higher score has 1.3 times the click rate: 1.3 over their mean."""
    campaign, score = np.divmod(np.arange(rows), 2)
    rates = rng.uniform(0.005, 0.045, rows)[campaign] * 1.3**score * rng.lognormal(0, 0.2, rows)
    shown = np.ceil(2000 * rng.lognormal(0, 1, rows)).astype(int)[campaign]
    found = top_pick_lift(Variants(campaign, shown, rng.binomial(shown, rates), score))
    return covers(found, 1.3 / 1.15 - 1) | {"power": found.low > 0}


def h2(with_appeal: float, shown: int, rng: Generator, rows: int) -> Outcome:
    """Scores correlate 0.7 with human scores and `with_appeal` with the true click rate."""
    score, *noise = rng.standard_normal((3, rows))
    human, appeal = (
        r * score + np.sqrt(1 - r**2) * own
        for r, own in zip((0.7, with_appeal), noise, strict=True)
    )
    clicks = rng.binomial(shown, 0.02 * (1 + 0.2 * appeal).clip(min=0))
    found = tracking(Variants(np.arange(rows) // 4, np.full(rows, shown), clicks, score), human)
    supported = h2_conclusion(found).verdict == "supported"
    if with_appeal == 0.7:
        return {"false alarms": supported}
    return covers(found.humans, 0.7) | {"power": supported}


def h1(errors: tuple[float, float], prevalence: float, rng: Generator, rows: int) -> Outcome:
    """Two criteria; half of the drafts are equally hard on both."""
    luck = rng.random((2, rows))
    luck[1, ::2] = luck[0, ::2]
    truth = rng.random((2, rows)) < prevalence
    golds, judgeds = (_one_hot(x) for x in (truth, truth ^ (luck < np.array(errors)[:, None])))
    pairs = list(zip(golds, judgeds, strict=True))
    kappas = [bootstrap_confusion(gold, judged, rng=rng).kappa() for gold, judged in pairs]
    if np.isnan(kappas).any():
        return {}
    pulls = [kappa_influence(*pair, k.estimate) for pair, k in zip(pairs, kappas, strict=True)]
    found = kappa_gap(kappas, np.array(pulls), np.array([True, False]))
    if errors[0] == errors[1]:
        return {"false alarms": not found.low <= 0 <= found.high}
    first, second = (_true_kappa(error, prevalence) for error in errors)
    return covers(found, first - second) | {"power": found.low > 0}


def _one_hot(passes: Array) -> Array:
    return np.eye(2)[passes.astype(int)]


def _true_kappa(error: float, prevalence: float) -> float:
    passed = prevalence * (1 - error) + (1 - prevalence) * error
    return 1 - error / (passed * (1 - prevalence) + (1 - passed) * prevalence)


WORLDS = {
    "no link": Campaigns(),
    "no link, campaigns of 10 variants": Campaigns(variants=10),
    "no link, uneven campaigns": Campaigns(unevenness=1),
    "no link, 95% prevalence, a campaign per row": Campaigns(prevalence=0.95, times=4),
    "1.3": Campaigns(1.3),
    "1.3, uneven campaigns": Campaigns(1.3, unevenness=1),
    "1.3, 95% prevalence, a campaign per row": Campaigns(1.3, prevalence=0.95, times=4),
    "1.1 a step on five labels": Campaigns(1.1, steps=4),
}
CASES = [
    *(Case("Odds ratio", name, partial(association, world)) for name, world in WORLDS.items()),
    Case("Lift of the top pick", "13%, uneven campaigns", lift),
    Case("H1 kappa gap", "10% errors on both", partial(h1, (0.1, 0.1), 0.6)),
    Case("H1 kappa gap", "5% and 20% errors", partial(h1, (0.05, 0.2), 0.6)),
    Case("H1 kappa gap", "5% and 20% errors, 95% prevalence", partial(h1, (0.05, 0.2), 0.95)),
    Case("H2", "0.7 with both; clicks 40% noise", partial(h2, 0.7, 2000)),
    Case("H2", "0.7 with both; clicks 85% noise", partial(h2, 0.7, 200)),
    Case("H2", "0.7 with humans, 0.2 with appeal", partial(h2, 0.2, 2000)),
]
