import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.rounds import study
from judge_pipeline.analysis.costs import costs
from judge_pipeline_tests.analysis.planted_round import run_records

SETTINGS = study({"c": {}}, ["a"])


def repeated(*calls):
    return pd.concat([run_records(a=call) for call in calls], ignore_index=True)


def test_three_runs_cost_one_production_pass():
    found = costs(SETTINGS, repeated((1, 5), (2, 5), (3, 5))).iloc[0]
    assert (found["cost_per_1000"], found["monthly_cost"], found["concurrency"]) == (2, 100, 8)


@pytest.mark.parametrize(("unknown", "expected"), [(1, 2), (3, np.nan)])
def test_replies_without_usage_never_count_as_free(unknown, expected):
    found = costs(SETTINGS, repeated((2, 5), (2, 5), *[(np.nan, 5)] * unknown)).iloc[0]
    assert found["cost_per_1000"] == pytest.approx(expected, nan_ok=True)
    assert found["note"].startswith(f"{unknown} of {unknown + 2} replies")


def test_a_failed_call_is_paid_for_but_not_timed():
    records = repeated((1, 10), (1, 30), (4, 900)).assign(status=["ok", "ok", "truncated"])
    found = costs(SETTINGS, records).iloc[0]
    assert (found["cost_per_1000"], found["median_latency_ms"]) == (2, 20)
