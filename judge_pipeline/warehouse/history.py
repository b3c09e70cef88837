"""The tables that span rounds: the rounds themselves, the log, and what was spent."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judge_pipeline.judging.store import payments
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.provenance import DECISION_LOG, ROUNDS, SPEND


def rounds(frozen: Frozen) -> pd.DataFrame:
    return ROUNDS.with_round.frame(
        {
            "round": name,
            "opened_at": pd.Timestamp(frozen.read(f"{name}/splits.json")["opened_at"]),
            "published_at": pd.Timestamp(frozen.published(name).get("published_at", "NaT")),
            "holdout_looks": frozen.holdout_looks(name),
        }
        for name in frozen.rounds()
    )


def decision_log(frozen: Frozen) -> pd.DataFrame:
    entries = (entry | {"logged_at": pd.Timestamp(entry["at"])} for entry in frozen.entries())
    return DECISION_LOG.with_round.frame(entries)


def reply_roots(study: Study) -> list[Path]:
    return sorted([*study.frozen.glob("*/replies"), *study.warehouse.glob("replies/*")])


def spend(study: Study) -> pd.DataFrame:
    paid = payments(reply_roots(study))
    paid = paid.append_column("month", pc.utf8_slice_codeunits(paid["at"], 0, 7))
    keys = ["round", "candidate", "purpose", "month"]
    whole = pc.ScalarAggregateOptions(skip_nulls=False)
    sums: pa.Table = paid.group_by(keys).aggregate([("at", "count"), ("cost", "sum", whole)])
    named = sums.to_pandas().rename(columns={"at_count": "calls", "cost_sum": "cost"})
    return SPEND.with_round.conform(named.sort_values(keys))
