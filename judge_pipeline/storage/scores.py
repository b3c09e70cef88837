"""Production scores: one Parquet segment for each batch that was scored."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc
import pyarrow.dataset as ds

from judge_pipeline.storage.parquet import segments
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.production import SCORES

DRAFT_COLUMNS = ["row_id", "text", "format", "reference"]


def scores_folder(study: Study) -> Path:
    return study.warehouse / "scores"


def read_scores(
    study: Study, columns: list[str], where: pc.Expression | None = None
) -> pd.DataFrame:
    scores = ds.dataset(segments(scores_folder(study)), SCORES.with_round.schema)
    frame: pd.DataFrame = scores.to_table(columns, filter=where).to_pandas()
    return frame


def scored_drafts(study: Study, where: pc.Expression) -> pd.DataFrame:
    """The latest text of each id."""
    drafts = read_scores(study, [*DRAFT_COLUMNS, "scored_at"], where)
    return drafts.sort_values("scored_at").drop_duplicates("row_id", keep="last")[DRAFT_COLUMNS]


def look_up(study: Study, row_ids: Collection[str]) -> pd.DataFrame:
    return scored_drafts(study, pc.field("row_id").isin(list(row_ids) or [""]))


def scored_since(study: Study, moment: str) -> pd.DataFrame:
    return scored_drafts(study, pc.field("scored_at") >= pd.Timestamp(moment).to_pydatetime())
