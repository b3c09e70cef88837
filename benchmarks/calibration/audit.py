"""The corrected production pass rate, on simulated audits of 2,000 further scored drafts."""

from functools import partial

import numpy as np

from benchmarks.calibration.harness import Case, Measure, covers
from judge_pipeline.stats.ppi import ppi_mean

UNAUDITED = 2000


def audit(
    prevalence: float,
    false_fail: float,
    false_pass: float,
    rng: np.random.Generator,
    rows: int,
    fraction: float = 1,
) -> dict[Measure, bool]:
    audited = round(rows * fraction)
    truth = rng.random(audited + UNAUDITED) < prevalence
    judged = truth ^ (rng.random(len(truth)) < np.where(truth, false_fail, false_pass))
    return covers(ppi_mean(truth[:audited], judged[:audited], judged[audited:]), prevalence)


CASES = [
    Case("PPI++", "10% errors", partial(audit, 0.6, 0.1, 0.1)),
    Case("PPI++", "7% errors, 95% prevalence", partial(audit, 0.95, 0.07, 0.07)),
    Case("PPI++", "a judge that guesses", partial(audit, 0.6, 0.5, 0.5)),
    Case("PPI++", "passes 40% of bad drafts", partial(audit, 0.7, 0.02, 0.4)),
    Case("PPI++", "the same, auditing 20 or 60 rows", partial(audit, 0.7, 0.02, 0.4, fraction=0.2)),
]
