"""The sheets that raters, adjudicators and editors fill in. Each is read back as it is."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.sheets.export import write_delimited
from judge_pipeline.study.rubric import Criterion

Criteria = Mapping[str, Criterion]
RATER_STEPS = (
    "On the first sheet, pick a label in each yellow cell. Grey cells do not apply to that format.",
    "Work alone: do not compare labels with another rater, or ask a language model.",
    "Save this file in the study's labels folder. Empty cells can be filled in later.",
)
ADJUDICATOR_STEPS = (
    "The raters disagreed on each row of the first sheet. Pick the label that the anchors support.",
    "Give your name and a short reason. Leave the label empty where you cannot decide.",
    "Save this file in the study's adjudications folder.",
)
EDITOR_STEPS = (
    "Pick your own label for each row of the first sheet, also where you agree with the judge.",
    "Give your name, and a short reason where you disagree. Rows with no label are skipped.",
    "Save this file in the study's corrections folder.",
)


def write_rater_sheet(path: Path, criteria: Criteria, drafts: pd.DataFrame, rater: str) -> None:
    """One row per draft and one column per criterion, with nothing on who wrote it or its split."""
    from judge_pipeline.sheets.form import write_form

    rows = _shown(drafts, ["row_id", "text", "format", "reference"])
    rows = rows.reindex(columns=[*rows.columns, *criteria]).assign(rater=rater)
    formats = [None if pd.isna(format_) else format_ for format_ in drafts["format"]]
    asks = {
        name: [name if criterion.applies_to(format_) else None for format_ in formats]
        for name, criterion in criteria.items()
    }
    write_form(path, "Labels", rows, criteria, asks, RATER_STEPS)


def write_adjudication_sheet(path: Path, criteria: Criteria, disputes: pd.DataFrame) -> None:
    """One row per disputed draft and criterion."""
    from judge_pipeline.sheets.form import write_form

    rows = _shown(disputes, ["row_id", "text", "reference", "criterion", "labels_given"])
    rows = rows.assign(label=None, adjudicator=None, reason=None)
    asks = {"label": list(rows["criterion"])}
    to_fill = ("adjudicator", "reason")
    write_form(path, "Disputes", rows, criteria, asks, ADJUDICATOR_STEPS, to_fill)


def write_queue_sheet(path: Path, criteria: Criteria, queue: pd.DataFrame) -> None:
    """One row per queued draft and criterion, as xlsx, or as CSV if the name ends in .csv."""
    from judge_pipeline.sheets.form import write_form

    draft = ["week", "row_id", "text", "format", "reference"]
    rows = _shown(queue, [*draft, "criterion", "queued_for", "judge_label", "judge_rationale"])
    rows = rows.assign(label=None, editor=None, reason=None)
    if path.suffix.lower() == ".csv":
        write_delimited(path, [rows], encoding="utf-8-sig")  # Excel needs the mark to see UTF-8
    elif path.suffix.lower() == ".xlsx":
        asks = {"label": list(rows["criterion"])}
        write_form(path, "Queue", rows, criteria, asks, EDITOR_STEPS, ("editor", "reason"))
    else:
        raise BadInputError(f"{path.name}: the name must end in .xlsx or .csv")


def _shown(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Only the columns that the person may see, without a format or reference that none has."""
    unused = [name for name in ("format", "reference") if name in names and not frame[name].count()]
    return frame[[name for name in names if name not in unused]]
