"""What changed since the last round."""

from typing import Any, NamedTuple

import pandas as pd

from judge_pipeline.analysis.cells import Cells, all_cells, shared_rows
from judge_pipeline.analysis.comparisons import LEVEL_WITHIN, direction, interval_columns
from judge_pipeline.stats.estimate import ONE_SIDED, Estimate
from judge_pipeline.stats.multiple import holm
from judge_pipeline.stats.paired import paired
from judge_pipeline.stats.shares import gap
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import REGRESSIONS

VERDICTS = {"better": "improved", "worse": "regressed", "level": "unchanged"}
WARNING = (
    "agreement rose on fresh drafts while it fell on the frozen ones: "
    "the judge may now suit recent copy only"
)


class Evidence(NamedTuple):
    """The tables of a round that a later one is compared with."""

    drafts: pd.DataFrame
    gold_labels: pd.DataFrame
    judgments: pd.DataFrame


class Change(NamedTuple):
    """One candidate on one criterion, in two rounds."""

    now: Cells
    rescored: Cells  # the last round's answers against today's gold labels
    then: Cells  # and against the gold labels of their own round


def regressions(
    settings: Settings,
    drafts: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    previous: Evidence | None,
) -> pd.DataFrame:
    """Each candidate that ran in both rounds against itself. A corrected label is no change."""
    if previous is None:
        return REGRESSIONS.frame()
    today, rows = Evidence(drafts, gold_labels, judgments), []
    for changes in _changes(settings, today, previous).values():
        frozen = frozen_changes(changes)
        fell = {
            r["criterion"] for r in frozen if (r["split"], r["verdict"]) == ("holdout", "regressed")
        }
        fresh = [row for c in changes if (row := _fresh(c, c.now.panel.name in fell))]
        rows += [*frozen, *fresh]
    return REGRESSIONS.frame(rows)


def _changes(settings: Settings, today: Evidence, previous: Evidence) -> dict[str, list[Change]]:
    settings = _on_the_same_scales(settings, previous)
    old_answers = today._replace(judgments=previous.judgments)
    now, rescored, then = (
        {(cells.candidate, cells.panel.name): cells for cells in all_cells(settings, *evidence)}
        for evidence in (today, old_answers, previous)
    )
    changes: dict[str, list[Change]] = {}
    for key, cells in now.items():
        if key in then:
            changes.setdefault(cells.candidate, []).append(Change(cells, rescored[key], then[key]))
    return changes


def _on_the_same_scales(settings: Settings, previous: Evidence) -> Settings:
    """Leave out a criterion whose old labels are off today's scale: they would read as misses."""
    used = pd.concat(
        labels[["criterion", "label"]] for labels in (previous.gold_labels, previous.judgments)
    )
    off_scale = {
        name
        for name, label in used.drop_duplicates().dropna().itertuples(index=False)
        if name in settings.criteria and label not in settings.criteria[name].scale
    }
    kept = {name: c for name, c in settings.criteria.items() if name not in off_scale}
    return settings.model_copy(update={"rubric": kept})


def frozen_changes(changes: list[Change]) -> list[dict[str, Any]]:
    """Paired changes on the drafts that both rounds judged, corrected as one family."""
    pairs = [
        (split, *shared_rows(change.now.within(split), change.rescored))
        for change in changes
        for split in ("holdout", "challenge")
    ]
    pairs = [(split, after, before) for split, after, before in pairs if len(after)]
    tests = [paired(after.hits - before.hits, groups=after.groups) for _, after, before in pairs]
    p_values = holm([test.p_value for test in tests])
    return [
        {
            **after.key,
            "split": split,
            "before": before.hits.mean(),
            "after": after.hits.mean(),
            **interval_columns("change", test),
            "p_value": p_value,
            "verdict": VERDICTS.get(direction(test, p_value), "unresolved"),
            "warning": False,
            "note": after.partial if split == "holdout" else None,
        }
        for (split, after, before), test, p_value in zip(pairs, tests, p_values, strict=True)
    ]


def _fresh(change: Change, holdout_regressed: bool) -> dict[str, Any] | None:
    after = change.now.within("fresh")
    split = "fresh" if len(change.then.within("fresh")) else "holdout"
    before = change.then.within(split)
    if not len(after) or not len(before):
        return None
    found, (_, low, high) = _gap(after, before, 0.95), _gap(after, before, ONE_SIDED)
    is_level = low > -LEVEL_WITHIN and high < LEVEL_WITHIN
    warning = holdout_regressed and found.estimate > 0
    notes = [
        f"against the last round's {split} drafts",
        "agreement is lower, but the drafts differ as well" if found.high < 0 else None,
        WARNING if warning else None,
    ]
    return {
        **after.key,
        "split": "fresh",
        "before": before.hits.mean(),
        "after": after.hits.mean(),
        **dict(zip(("change", "low", "high"), found, strict=True)),
        "n": len(after),
        "verdict": "improved" if found.low > 0 else "unchanged" if is_level else "unresolved",
        "warning": warning,
        "note": "; ".join(filter(None, notes)),
    }


def _gap(after: Cells, before: Cells, level: float) -> Estimate:
    return gap(after.agreement(level), before.agreement(level))
