"""Files of labels that a judge gave elsewhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from judge_pipeline.inputs.labels import spelled, with_criteria
from judge_pipeline.inputs.layout import Layout
from judge_pipeline.inputs.lines import finished, objects, recoded, without_repeats
from judge_pipeline.inputs.problems import Problems, shown
from judge_pipeline.study.rubric import fold
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.judging import CALL, CONDITION

NUMBERS = {
    "run_index": "int64",
    "input_tokens": "Int64",
    "output_tokens": "Int64",
    "latency_ms": "float64",
}
COLUMNS = (
    *("row_id", "run_index", "criterion", "label", "rationale"),
    *("input_tokens", "output_tokens", "latency_ms", "status", "condition"),
)
LAYOUT = Layout(
    ("row_id", "criterion", "label"),
    COLUMNS,
    counts=("run_index", "input_tokens", "output_tokens"),
    amounts=("latency_ms",),
)
STATUSES = next(column.values for column in CALL if column.name == "status")
COMPARISONS = ("forward", "reversed")
SLOTS = ("first", "second")


def recorded(lines: pd.DataFrame, settings: Settings, problems: Problems) -> pd.DataFrame:
    """A label off the scale is the judge's fault and not the file's: it is read as no label."""
    lines = with_criteria(problems.require(lines, ["row_id"]), settings, problems, also=["all"])
    lines = lines.assign(
        run_index=lines["run_index"].fillna(1),
        condition=_word(lines, "condition", CONDITION.values, problems),
        status=_word(lines, "status", STATUSES, problems),
    )
    problems.flag(lines, lines["run_index"] < 1, lambda _: "run_index is 0; runs count from 1")
    compares = lines["condition"].isin(COMPARISONS)
    problems.flag(
        lines,
        compares != (lines["criterion"] == "all"),
        lambda _: "criterion `all` goes with the conditions forward and reversed, and only those",
    )
    slots = recoded(lines["label"], lambda label: fold(label) if fold(label) in SLOTS else None)
    labels = np.where(compares, objects(slots), objects(spelled(lines, settings.criteria)))
    unstated = np.where(pd.isna(labels), "invalid", "ok").astype(object)
    lines = lines.assign(
        label=labels,
        status=np.where(lines["status"].isna(), unstated, lines["status"]),
        condition=np.where(lines["condition"].isna(), "plain", lines["condition"]),
    )
    key = ["row_id", "run_index", "criterion", "condition"]
    return finished(without_repeats(lines, key, ["label"], problems), COLUMNS, NUMBERS)


def _word(lines: pd.DataFrame, name: str, valid: Sequence[str], problems: Problems) -> pd.Series:
    words = recoded(lines[name], fold)
    problems.flag(
        lines,
        words.notna() & ~words.isin(valid),
        lambda line: f"{name} {shown(line[name])} is none of {', '.join(valid)}",
    )
    return words
