"""A pass rate corrected by a small audit: PPI++ (Angelopoulos, Duchi and Zrnic 2023)."""

from math import sqrt

import numpy as np

from judge_pipeline.stats.estimate import UNKNOWN, Array, Estimate, critical_value

# Two imagined audit rows, as in Agresti and Coull's interval, and mostly ones on which the judge
# is wrong: twenty real rows often hold no error, which must not pass for a perfect judge.
IMAGINED_LABELS = np.array([0.0, 0.0, 1.0, 1.0])
IMAGINED_PREDICTIONS = np.array([0.0, 1.0, 0.0, 1.0])
IMAGINED_WEIGHTS = np.array([0.25, 0.75, 0.75, 0.25])


def ppi_mean(
    audit_labels: Array, audit_predictions: Array, other_predictions: Array, level: float = 0.95
) -> Estimate:
    """The share of drafts that editors would pass. Each value is from 0 (fail) to 1 (pass).

    The audit must be a random sample of the scored drafts; `other_predictions` are the judge's
    on the rest. The judge is relied on only as far as it follows the editors in the audit.
    """
    audited, others = len(audit_labels), len(other_predictions)
    if not audited:
        return UNKNOWN
    labels = np.concatenate([audit_labels, IMAGINED_LABELS])
    predictions = np.concatenate([audit_predictions, IMAGINED_PREDICTIONS])
    weights = np.concatenate([np.ones(audited), IMAGINED_WEIGHTS])
    covariance = np.cov(labels, predictions, aweights=weights, ddof=0)
    slope = float(covariance[0, 1] / covariance[1, 1])
    reliance = min(max(slope * others / (audited + others), 0.0), 1.0)

    rest = reliance * np.asarray(other_predictions if others else [0], dtype=float)
    corrections = labels - reliance * predictions
    correction = np.average(corrections, weights=weights)
    spread = np.average((corrections - correction) ** 2, weights=weights)
    reach = critical_value(level) * sqrt(spread / audited + rest.var() / len(rest))

    centre = rest.mean() + correction
    estimate, low, high = np.clip(
        [rest.mean() + corrections[:audited].mean(), centre - reach, centre + reach], 0, 1
    ).tolist()
    return Estimate(estimate, min(low, estimate), max(high, estimate))
