"""What each candidate would cost in production, and how fast it answers."""

from math import nan
from typing import Any

import pandas as pd

from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import COSTS


def costs(settings: Settings, run_records: pd.DataFrame) -> pd.DataFrame:
    """The mean cost of one run of one draft, scaled up. An unknown cost is never zero."""
    table = COSTS.frame(
        {"candidate": name, **_figures(candidate, own)}
        for name, candidate in settings.candidates.items()
        if len(own := run_records[run_records["candidate"] == name])
    )
    monthly = (table["cost_per_1000"] * settings.selection.monthly_rows / 1000).round(9)
    return table.assign(monthly_cost=monthly, monthly_gap=monthly - monthly.min())


def _figures(candidate: Candidate, records: pd.DataFrame) -> dict[str, Any]:
    unknown = int(records["cost"].isna().sum())
    is_known = unknown <= len(records) / 2
    latencies = records["latency_ms"][records["status"] == "ok"].dropna()
    outcome = "the mean of the others is used" if is_known else "the cost is unknown"
    note = f"{unknown:,} of {len(records):,} replies have no price or no usage: {outcome}"
    return {
        # Rounded so that equal prices stay equal, whatever the order of the sum.
        "cost_per_1000": round(1000 * records["cost"].mean(), 9) if is_known else nan,
        "billed_by": _unit(candidate),
        "mean_input_tokens": records["input_tokens"].astype(float).mean(),
        "mean_output_tokens": records["output_tokens"].astype(float).mean(),
        "median_latency_ms": latencies.median(),
        "concurrency": candidate.concurrency if candidate.model else None,
        "note": note if unknown else None,
    }


def _unit(candidate: Candidate) -> str | None:
    if candidate.price is None:
        return "token" if candidate.model else None
    prices = {"token": candidate.price.input, "request": candidate.price.request}
    return " and ".join(unit for unit, price in prices.items() if price is not None)
