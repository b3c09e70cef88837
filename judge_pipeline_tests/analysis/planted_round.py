"""Rounds in which each judge's agreement is exactly what a test asks for."""

import numpy as np
import pandas as pd

from benchmarks.calibration.rounds import gold_of, judgments_of

CRITERIA = {"clarity": {}, "specificity": {}}


def truth(rows):
    return np.arange(rows) % 2


def gold(rows):
    return gold_of(dict.fromkeys(CRITERIA, truth(rows)))


def right_on(share, rows):
    """Labels that miss on the first rows only."""
    return np.where(np.arange(rows) < round((1 - share) * rows), 1 - truth(rows), truth(rows))


def judgments(rows, **agreements):
    """For each candidate, its agreement on clarity and on specificity."""
    return pd.concat(
        judgments_of(name, {c: right_on(s, rows) for c, s in zip(CRITERIA, shares, strict=True)})
        for name, shares in agreements.items()
    )


def run_records(**calls):
    """For each candidate, the dollars per 1,000 drafts and the latency of one call."""
    usual = {"row_id": "d00000", "status": "ok", "input_tokens": 600, "output_tokens": 90}
    return pd.DataFrame(
        {"candidate": name, "cost": dollars / 1000, "latency_ms": latency, **usual}
        for name, (dollars, latency) in calls.items()
    )
