"""Values as they are written on the page."""

import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup, escape

from judge_pipeline.decision.wording import percent
from judge_pipeline.report.results import Row
from judge_pipeline.report.verdict import money

# The warehouse's words for a finding: a tone, which has its own sign and colour, and plain words.
FINDINGS = {
    "cleared": ("good", "Cleared"),
    "provisional": ("unsure", "Too close"),
    "not_shown": ("unsure", "Not shown"),
    "failed": ("bad", "Falls short"),
    "automate": ("good", "Decides alone"),
    "advisory": ("unsure", "Second opinion"),
    "human": ("bad", "Editors decide"),
    "negligible": ("good", "Negligible"),
    "detected": ("bad", "Detected"),
    "too_few_data": ("unsure", "Too few data"),
    "stable": ("good", "Holds"),
    "unstable": ("bad", "Differs"),
    "better": ("good", "Better"),
    "level": ("good", "Level"),
    "worse": ("bad", "Worse"),
    "improved": ("good", "Improved"),
    "unchanged": ("good", "Unchanged"),
    "regressed": ("bad", "Got worse"),
    "unresolved": ("unsure", "Cannot tell"),
}
WORDS = {
    "false_pass": "Passed a bad draft",
    "false_fail": "Failed a good draft",
    "other_label": "Another label",
    "invalid": "No usable reply",
    "position": "Order",
    "length": "Padding",
    "source_label": "Named author",
    "self_preference": "Own writing",
    "rubric_stability": "Rubric layout",
    "difficulty=easy": "Raters agreed",
    "difficulty=borderline": "Raters differed",
    "source=human": "By a person",
    "source=model": "By a model",
    "fresh": "Newest drafts",
    "challenge": "Corrected drafts",
    "H1": "Reliable on facts but less so on taste",
    "H2": "Follows raters more closely than clicks",
    "H3_position": "Favours the first draft",
    "H3_length": "Favours longer drafts",
    "H3_self_preference": "Favours its own writing",
}


def words(term: str) -> str:
    if term.startswith("format="):
        return term.removeprefix("format=")
    return WORDS.get(term) or term.replace("_", " ").capitalize()


def finding(term: str) -> tuple[str, str]:
    return FINDINGS.get(term) or ("plain", words(term))


def badge(term: str) -> Markup:
    return Markup('<span class="badge {}">{}</span>').format(*finding(term))


def prose(sentence: str) -> Markup:
    """One of the pipeline's own sentences, whose commands are between backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))


def roughly(count: float) -> str:
    """An estimated count, to two significant figures."""
    return f"{float(f'{count:.2g}'):,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


FORMATS: dict[str, Callable[[Any], str]] = {
    "text": str,
    "prose": prose,
    "words": words,
    "badge": badge,
    "percent": percent,
    "money": money,
    "roughly": roughly,
    "whole": "{:,.0f}".format,
    "number": "{:z.2f}".format,
    "points": lambda share: f"{share * 100:+z.1f}",
    "date": lambda time: f"{time.day} {time:%B %Y}",
    "criterion": lambda name: "All criteria" if name == "all" else name,
}


def cell(row: Row, column: str) -> str:
    """`column` is a name, then optionally the names of its interval's ends, then `:format`."""
    names, _, style = column.partition(":")
    write = FORMATS[style or "text"]
    value, *ends = (row.get(name) for name in names.split())
    if value is None:
        return "unknown" if style == "money" else "\N{EN DASH}"
    if not ends or None in ends:
        return write(value)
    return Markup("{} <small>{} to {}</small>").format(write(value), *map(write, ends))
