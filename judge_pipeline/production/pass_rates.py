"""Production pass rates, corrected by the editors' labels on the random audit."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from judge_pipeline.pipeline.round import Round
from judge_pipeline.production.review_queue import CELL, queue_files, week_scores
from judge_pipeline.stats.ppi import ppi_mean
from judge_pipeline.storage.parquet import read_table
from judge_pipeline.tables.production import PASS_RATES


def pass_rates(round_: Round) -> pd.DataFrame:
    """Only audit rows count: the other queued rows were picked because they look wrong."""
    rows: list[dict[str, Any]] = []
    for path in queue_files(round_.study):
        corrections = round_.data.corrections
        queue = read_table(path).to_pandas()
        own = corrections[corrections["week"].fillna(path.stem).str.startswith(path.stem)]
        labels = own.drop_duplicates(CELL, keep="last")[[*CELL, "label"]]
        audit = queue[queue["reason"] == "audit"][CELL].drop_duplicates().merge(labels)
        if len(audit):
            rows += _week(round_, path.stem, audit.rename(columns={"label": "verdict"}))
    return PASS_RATES.with_round.frame(rows)


def _week(round_: Round, week: str, audit: pd.DataFrame) -> Iterator[dict[str, Any]]:
    scores = week_scores(round_.study, week).dropna(subset="label").merge(audit, how="left")
    for name, criterion in round_.settings.criteria.items():
        rows = scores[scores["criterion"] == name]
        is_audited = rows["verdict"].notna().to_numpy()
        if is_audited.any():
            judged = rows["passed"].to_numpy(float)
            verdicts = rows["verdict"][is_audited].isin(criterion.passing).to_numpy(float)
            yield {
                "round": rows["round"].max(),
                "week": week,
                "criterion": name,
                "judge_rate": judged.mean(),
                **ppi_mean(verdicts, judged[is_audited], judged[~is_audited])._asdict(),
                "audited": is_audited.sum(),
                "scored": len(rows),
            }
