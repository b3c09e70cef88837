"""One kappa interval beside `scipy.stats.bootstrap` over scikit-learn, in one process."""

from collections.abc import Iterator
from statistics import median
from timeit import default_timer, repeat

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score

from benchmarks.speed.bench import Bench, table
from judge_pipeline.stats.estimate import Estimate
from judge_pipeline.stats.kappa import bootstrap_confusion

ROWS = 300
REPEATS = 200


def interval(bench: Bench) -> Iterator[str]:
    resamples = bench.size(2000, 100)
    yield f"{ROWS} rows, {resamples:,} resamples. Ours is the median of {REPEATS} times."
    yield table([_row(labels, resamples) for labels in (2, 5)])


def _row(labels: int, resamples: int) -> dict[str, str]:
    rng = np.random.default_rng(0)
    gold = rng.integers(labels, size=ROWS)
    judged = np.where(rng.random(ROWS) < 0.75, gold, rng.integers(labels, size=ROWS))

    def ours() -> Estimate:
        one_hot = np.eye(labels)
        return bootstrap_confusion(one_hot[gold], one_hot[judged], rng=rng, draws=resamples).kappa()

    start = default_timer()
    theirs = bootstrap(
        (gold, judged), cohen_kappa_score, paired=True, n_resamples=resamples, method="percentile"
    ).confidence_interval
    their_time = default_timer() - start
    our_time, found = median(repeat(ours, number=1, repeat=REPEATS)), ours()
    return {
        "labels": str(labels),
        "our ms": f"{our_time * 1000:.2f}",
        "our interval": f"{found.low:.3f} to {found.high:.3f}",
        "SciPy's ms": f"{their_time * 1000:,.0f}",
        "SciPy's interval": f"{theirs.low:.3f} to {theirs.high:.3f}",
        "SciPy's time / ours": f"{their_time / our_time:,.0f}",
    }
