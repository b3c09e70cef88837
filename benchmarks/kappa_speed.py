"""Time one kappa interval beside `scipy.stats.bootstrap` over scikit-learn, on simulated labels."""

import sys
from statistics import median
from timeit import default_timer, repeat

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score

from judge_pipeline.stats.estimate import Estimate
from judge_pipeline.stats.kappa import bootstrap_confusion

ROWS = 300
RESAMPLES = 2000
TARGET = 200


def speed_up(labels: int, rng: np.random.Generator) -> float:
    gold = rng.integers(labels, size=ROWS)
    judged = np.where(rng.random(ROWS) < 0.75, gold, rng.integers(labels, size=ROWS))

    def ours() -> Estimate:
        one_hot = np.eye(labels)
        return bootstrap_confusion(one_hot[gold], one_hot[judged], rng=rng, draws=RESAMPLES).kappa()

    start = default_timer()
    theirs = bootstrap(
        (gold, judged), cohen_kappa_score, paired=True, n_resamples=RESAMPLES, method="percentile"
    ).confidence_interval
    their_time = default_timer() - start
    our_time, found = median(repeat(ours, number=1, repeat=200)), ours()
    print(
        f"{labels} labels: {our_time * 1000:.2f} ms ({found.low:.3f} to {found.high:.3f}) against "
        f"{their_time * 1000:,.0f} ms ({theirs.low:.3f} to {theirs.high:.3f}): "
        f"{their_time / our_time:,.0f} times as fast"
    )
    return their_time / our_time


if __name__ == "__main__":
    sys.exit(min(speed_up(labels, np.random.default_rng(0)) for labels in (2, 5)) < TARGET)
