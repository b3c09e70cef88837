"""What editors' corrections become in a new round: few-shot examples, or challenge rows."""

from collections import Counter
from math import ceil

import pandas as pd

from judge_pipeline.sampling.units import related, shuffled
from judge_pipeline.tables.evidence import LESSONS

MOST_CHALLENGE_ROWS = 100


def lessons(
    corrections: pd.DataFrame,
    archive: pd.DataFrame,
    held_out: pd.DataFrame,
    earlier: pd.DataFrame,
    taught: pd.DataFrame,
    most_examples: int,
) -> pd.DataFrame:
    """Gives each corrected draft a `role`, which it keeps in every later round.

    `held_out` are drafts that have ever been held out, `earlier` the lessons of earlier rounds,
    and `taught` the drafts of the study's own examples file.
    """
    latest = corrections.sort_values("week", na_position="first", kind="stable")
    cells = latest.drop_duplicates(["row_id", "criterion"], keep="last")
    groups = archive[archive["row_id"].isin(cells["row_id"])][["row_id", "group"]]
    cells = cells.merge(groups, how="left")
    drafts = shuffled(cells.drop_duplicates("row_id"), "lessons")
    drafts = drafts.sort_values("week", ascending=False, kind="stable")
    were_challenges = earlier[earlier["role"] == "challenge"]
    were_examples = pd.concat([earlier[earlier["role"] == "example"], taught[["row_id", "text"]]])

    kept = drafts[drafts["row_id"].isin(were_challenges["row_id"])]
    free = drafts[~related(drafts, held_out)]
    # At most half become examples, so that the rest can show whether the examples helped.
    examples = _balanced(free, cells, min(most_examples, ceil(len(free) / 2)))
    added = free[~related(free, pd.concat([examples, were_examples]))]
    challenges = pd.concat([added, kept]).head(MOST_CHALLENGE_ROWS)

    roles = dict.fromkeys(examples["row_id"], "example")
    roles |= dict.fromkeys(challenges["row_id"], "challenge")
    assigned = cells.assign(role=cells["row_id"].map(roles)).dropna(subset="role")
    return LESSONS.conform(assigned.sort_values(["row_id", "criterion"]))


def _balanced(drafts: pd.DataFrame, cells: pd.DataFrame, size: int) -> pd.DataFrame:
    """Takes, each time, the newest draft of the criterion and label that has fewest so far."""
    kinds: dict[str, list[tuple[str, str]]] = {row_id: [] for row_id in drafts["row_id"]}
    for row_id, criterion, label in cells[["row_id", "criterion", "label"]].to_numpy():
        kinds.get(row_id, []).append((criterion, label))
    shown: Counter[tuple[str, str]] = Counter()
    chosen = []
    for _ in range(size):
        chosen.append(min(kinds, key=lambda row_id: min(shown[kind] for kind in kinds[row_id])))
        shown.update(kinds.pop(chosen[-1]))
    return drafts[drafts["row_id"].isin(chosen)]
