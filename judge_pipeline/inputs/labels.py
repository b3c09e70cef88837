"""Files in which people give labels: ratings, adjudications, corrections and examples."""

from collections.abc import Mapping, Sequence

import pandas as pd

from judge_pipeline.inputs.catalogue import DRAFT, Catalogue
from judge_pipeline.inputs.layout import Layout, choices, header_key
from judge_pipeline.inputs.lines import (
    changed,
    coded,
    finished,
    from_codes,
    or_file_name,
    recoded,
    without_repeats,
)
from judge_pipeline.inputs.problems import FILE, Problems, shown
from judge_pipeline.study.rubric import Criterion, fold
from judge_pipeline.study.settings import Settings

RATING = ("row_id", "rater", "criterion", "label")
ADJUDICATIONS = Layout(("row_id", "criterion", "label"), ("adjudicator", "reason"))
CORRECTIONS = Layout(("criterion", "label"), (*DRAFT, "editor", "reason", "week", "queued_for"))


def labels_layout(settings: Settings) -> Layout:
    return Layout(RATING, wide=tuple(settings.rubric))


def examples_layout(settings: Settings) -> Layout:
    return Layout(("criterion", "label"), (*DRAFT, "rationale"), wide=tuple(settings.rubric))


def ratings(
    lines: pd.DataFrame, settings: Settings, drafts: Catalogue, problems: Problems
) -> pd.DataFrame:
    """One row per draft, rater and criterion. A file that names no rater is one person's."""
    lines = _labelled(lines, settings, problems)
    if (nameless := lines["rater"].isna()).any():
        others_named = lines[FILE].isin(lines[FILE][~nameless].unique())
        problems.flag(lines, nameless & others_named, lambda _: "rater is empty")
    lines = changed(lines, rater=_one_spelling(or_file_name(lines, "rater")))
    lines = drafts.check_ids(problems.require(lines, ["row_id"]), problems)
    lines = without_repeats(_on_scale(lines), RATING[:3], ["label"], problems)
    return finished(lines, [*RATING, "file"])


def adjudications(
    lines: pd.DataFrame, settings: Settings, drafts: Catalogue, problems: Problems
) -> pd.DataFrame:
    lines = problems.require(_labelled(lines, settings, problems), ["row_id"])
    lines = _on_scale(drafts.check_ids(lines, problems))
    lines = without_repeats(lines, ["row_id", "criterion"], ["label"], problems)
    return finished(lines, [*ADJUDICATIONS.names, "file"])


def corrections(
    lines: pd.DataFrame, settings: Settings, drafts: Catalogue, problems: Problems
) -> pd.DataFrame:
    """Editors may differ, and one may think again in a later week, but not within one."""
    lines = _labelled(lines, settings, problems)
    lines = changed(lines, editor=or_file_name(lines, "editor"))
    lines = _on_scale(drafts.complete(lines, problems))
    key = ["row_id", "criterion", "editor", "week"]
    lines = without_repeats(lines, key, ["label"], problems)
    given = ["row_id", "criterion", "label", "editor", "reason"]
    return finished(lines, [*given, *DRAFT[1:], "week", "queued_for", "file"])


def examples(
    lines: pd.DataFrame, settings: Settings, drafts: Catalogue, problems: Problems
) -> pd.DataFrame:
    lines = _on_scale(drafts.complete(_labelled(lines, settings, problems), problems))
    lines = without_repeats(lines, ["row_id", "criterion"], ["label"], problems)
    return finished(lines, [*DRAFT, "criterion", "label", "rationale"])


def with_criteria(
    lines: pd.DataFrame, settings: Settings, problems: Problems, also: Sequence[str] = ()
) -> pd.DataFrame:
    """The lines on judged criteria, named as in the rubric. Rules are computed, so are left out."""
    valid = [*settings.criteria, *also]
    loosely = {header_key(name): name for name in [*settings.rules, *valid]}
    exactly = {fold(name): name for name in [*settings.rules, *valid]}
    lines = problems.require(lines, ["criterion"])
    names = recoded(lines["criterion"], lambda c: exactly.get(fold(c), loosely.get(header_key(c))))
    problems.flag(
        lines,
        names.isna(),
        lambda line: (
            f"criterion {shown(line['criterion'])} is not in the rubric "
            f"({choices(line['criterion'], valid)})"
        ),
    )
    lines = changed(lines, criterion=recoded(names, lambda name: name if name in valid else None))
    judged = lines["criterion"].notna()
    return lines if judged.all() else lines[judged]


def spelled(lines: pd.DataFrame, criteria: Mapping[str, Criterion]) -> pd.Series:
    """Each line's label as its criterion's scale spells it; missing if it is off the scale."""
    asked, written = coded(lines["criterion"]), coded(lines["label"])
    # Each distinct pair is read once. The last row and column stand for an empty cell.
    meanings = pd.Categorical(
        [
            criteria[name].read(label) if name in criteria and label else None
            for name in [*asked.categories, ""]
            for label in [*written.categories, ""]
        ]
    )
    table = meanings.codes.reshape(len(asked.categories) + 1, -1)
    return from_codes(table[asked.codes, written.codes], meanings.categories, lines)


def _labelled(lines: pd.DataFrame, settings: Settings, problems: Problems) -> pd.DataFrame:
    """The lines that give a label. One off the scale is reported, and then missing."""
    given = lines["label"].notna()
    lines = with_criteria(lines if given.all() else lines[given], settings, problems)
    criteria = settings.criteria
    labels = spelled(lines, criteria)
    problems.flag(
        lines,
        labels.isna(),
        lambda line: (
            f"label {shown(line['label'])} is not on the scale of {line['criterion']} "
            f"({', '.join(criteria[line['criterion']].scale)})"
        ),
    )
    return changed(lines, label=labels)


def _on_scale(lines: pd.DataFrame) -> pd.DataFrame:
    return lines.dropna(subset="label") if lines["label"].hasnans else lines


def _one_spelling(raters: pd.Series) -> pd.Series:
    """`Ana` and `ana` are one rater, who would otherwise seem to agree with a second."""
    first: dict[str, str] = {}
    for name in coded(raters).categories:
        first.setdefault(fold(name), name)
    return recoded(raters, lambda name: first.get(fold(name)))
