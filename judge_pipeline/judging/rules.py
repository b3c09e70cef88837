"""The part of the rubric that is computed in code."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from judge_pipeline.study.rubric import Rule, fold

GroupSizes = Counter[tuple[str | None, str | None]]


def width(text: str) -> int:
    """Columns as ad platforms count them: double-width characters take two."""
    if text.isascii():
        return len(text)
    return sum(map(_character_width, unicodedata.normalize("NFC", text)))


def group_sizes(drafts: pd.DataFrame) -> GroupSizes:
    grouped = drafts[drafts["group"].notna()]
    return Counter(zip(grouped["group"], grouped["format"], strict=True))


def rule_labels(rules: Mapping[str, Rule], drafts: pd.DataFrame, sizes: GroupSizes) -> pd.DataFrame:
    """`row_id, criterion, label, rationale` for each draft and rule."""
    rows = [
        (row_id, name, *_apply(rule, text, format_, sizes[group, format_]))
        for name, rule in rules.items()
        for row_id, text, format_, group in zip(
            drafts["row_id"], drafts["text"], drafts["format"], drafts["group"], strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["row_id", "criterion", "label", "rationale"])


def _apply(rule: Rule, text: str, format_: str | None, group_size: int) -> tuple[str, str]:
    columns = width(text)
    if (most := _limit(rule.max_width, format_)) and columns > most:
        return "fail", f"{columns} wide; the most is {most}."
    if (least := _limit(rule.min_width, format_)) and columns < least:
        return "fail", f"{columns} wide; the least is {least}."
    if (most := _limit(rule.max_per_group, format_)) and group_size > most:
        return "fail", f"Its group holds {group_size}; the most is {most}."
    return "pass", f"{columns} wide."


def _limit(limits: Mapping[str, int], format_: str | None) -> int | None:
    by_format = {fold(name): limit for name, limit in limits.items()}
    return by_format.get(fold(format_ or ""), by_format.get("default"))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
