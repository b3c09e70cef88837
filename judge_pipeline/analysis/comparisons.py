"""Candidates against each other, on the same drafts."""

from collections.abc import Sequence
from itertools import permutations

import pandas as pd

from judge_pipeline.analysis.cells import Cells, cells_by_candidate, shared_rows, weighted_total
from judge_pipeline.stats.estimate import ALPHA, ONE_SIDED
from judge_pipeline.stats.multiple import holm
from judge_pipeline.stats.paired import Paired, paired
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import COMPARISONS, TOTAL

LEVEL_WITHIN = 0.05


def comparisons(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    """Paired differences in weighted agreement, for each pair of candidates both ways round."""
    judged = holdout_cells(settings, drafts, gold_labels, judgments)
    rows = []
    for name, other in permutations(judged, 2):
        found = differences(judged[name], judged[other])
        p_values = [*holm([found[c].p_value for c in settings.criteria]), found[TOTAL].p_value]
        rows += [
            {"candidate": name, "other": other, "criterion": criterion, "p_value": p_value}
            | {**interval_columns("difference", test), "verdict": direction(test, p_value)}
            for (criterion, test), p_value in zip(found.items(), p_values, strict=True)
            if test.n
        ]
    return COMPARISONS.frame(rows)


def holdout_cells(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> dict[str, list[Cells]]:
    """Each candidate's cells on the holdout alone."""
    judged = cells_by_candidate(settings, drafts, gold_labels, judgments)
    return {name: [cells.within("holdout") for cells in own] for name, own in judged.items()}


def differences(first: Sequence[Cells], second: Sequence[Cells]) -> dict[str, Paired]:
    """One candidate's agreement minus another's, on each criterion and then on the total."""
    pairs = [shared_rows(*pair) for pair in zip(first, second, strict=True)]
    parts, gaps = [own for own, _ in pairs], [own.hits - other.hits for own, other in pairs]
    found = {
        c.panel.name: paired(gap, c.weights, groups=c.groups)
        for c, gap in zip(parts, gaps, strict=True)
    }
    total, weights, groups = weighted_total(parts, gaps)
    return {**found, TOTAL: paired(total, weights, groups=groups)}


def direction(test: Paired, p_value: float) -> str:
    """Better or worse if significant, level if shown to be within five points, or unresolved."""
    if p_value < ALPHA:
        return "better" if test.estimate > 0 else "worse"
    _, low, high = test.interval(ONE_SIDED)
    return "level" if low > -LEVEL_WITHIN and high < LEVEL_WITHIN else "unresolved"


def interval_columns(name: str, test: Paired) -> dict[str, float]:
    """A paired difference as a table's columns, with its estimate under `name`."""
    return dict(zip((name, "low", "high", "n"), (*test.interval(), test.n), strict=True))
