"""Run records and judgments: the candidates' answers, priced and with the rules' labels."""

import numpy as np
import pandas as pd

from judge_pipeline.judging.prices import dollars, price_of
from judge_pipeline.judging.requests import token_limits
from judge_pipeline.judging.rules import group_sizes, rule_labels
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.judging import JUDGMENTS, RUN_RECORDS

RUN_KEY = ["candidate", "row_id", "run_index"]
BILLED = ["input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "attempts"]


def run_records(settings: Settings, answers: pd.DataFrame) -> pd.DataFrame:
    """Priced here and not when paid, so that a corrected price needs no call."""
    runs = answers.drop_duplicates(RUN_KEY)
    prices = {name: price_of(candidate) for name, candidate in settings.candidates.items()}
    usage = np.where(runs[BILLED].notna(), runs[BILLED].astype(object), np.array(None))
    costs = [
        dollars(price, *billed) if (price := prices[name]) else None
        for name, billed in zip(runs["candidate"], usage, strict=True)
    ]
    return RUN_RECORDS.conform(runs.assign(cost=pd.array(costs, "Float64")))


def judgments(settings: Settings, drafts: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    computed = rule_labels(settings.rules, drafts, group_sizes(drafts))
    by_run = answers[RUN_KEY].drop_duplicates().merge(computed, on="row_id")
    return JUDGMENTS.stack([answers, by_run])


def unusable_replies(settings: Settings, records: pd.DataFrame) -> list[str]:
    """A note for each candidate and way in which its replies gave no labels."""
    notes = []
    bad = records[records["status"] != "ok"]
    for name, status, count in bad.groupby(["candidate", "status"]).size().reset_index().to_numpy():
        candidate = settings.candidates[name]
        total = (records["candidate"] == name).sum()
        note = f"{name}: {count:,} of {total:,} replies were {status}, and count as misses."
        if status == "truncated" and candidate.model:
            limits = [f"params.{k} ({v})" for k, v in token_limits(candidate).items()]
            limit = limits[0] if limits else "the provider's default: set params.max_tokens"
            note += f" The token limit is {limit}."
        notes.append(note)
    return notes
