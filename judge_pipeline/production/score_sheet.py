"""The layout of `score --out`: one row per draft."""

from math import nan

import pandas as pd

from judge_pipeline.production.judge_in_use import ProductionJudge
from judge_pipeline.production.routing import is_new_format
from judge_pipeline.production.scoring import Batch


def one_row_per_draft(judge: ProductionJudge, batch: Batch) -> pd.DataFrame:
    """The route, a column of labels per criterion, and then what each label is worth."""
    names, keys = [*judge.prompt.criteria, *judge.rules], batch.drafts["key"]
    by_name = {
        name: batch.scores[batch.scores["criterion"] == name].set_index("key").reindex(keys)
        for name in names
    }
    columns = {
        **{name: batch.drafts[name] for name in ("row_id", "text", "format")},
        "route": routes(batch),
        **{name: by_name[name]["label"] for name in names},
        **{
            f"{name}_{part}": by_name[name][part]
            for name in names
            for part in ("use", "caveat", "rationale")
        },
        "candidate": pd.Series(judge.name, keys.index),
        "validated": is_new_format(judge, batch.drafts).map({True: "no", False: "yes"}),
    }
    rows = pd.DataFrame({name: column.to_numpy(object) for name, column in columns.items()})
    return rows.replace({nan: None})


def routes(batch: Batch) -> pd.Series:
    """A draft to which no criterion applies has no scores, and goes to an editor."""
    by_key = batch.scores.drop_duplicates("key").set_index("key")["route"]
    return by_key.reindex(batch.drafts["key"], fill_value="editor")
