"""Each judge as one more rater: does it do as well as the people do?"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Cells
from judge_pipeline.analysis.comparisons import direction, holdout_cells, interval_columns
from judge_pipeline.stats.alpha import pairwise_agreement
from judge_pipeline.stats.alt_test import LEAST_ROWS, duels, replacement
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.paired import paired
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import ALT_TEST, HUMAN_BENCHMARK, TOTAL


class Duels(NamedTuple):
    raters: Array
    judge_wins: Array
    rater_wins: Array


def human_benchmark(
    settings: Settings,
    drafts: pd.DataFrame,
    ratings: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
) -> pd.DataFrame:
    """Judge-rater against rater-rater agreement, paired on drafts with two or more raters."""
    by_criterion = _held_out(settings, drafts, ratings)
    return HUMAN_BENCHMARK.frame(
        {**cells.key, **_against_raters(cells, by_criterion[cells.panel.name])}
        for own in holdout_cells(settings, drafts, gold_labels, judgments).values()
        for cells in own
        if len(cells)
    )


def alt_test(
    settings: Settings,
    drafts: pd.DataFrame,
    ratings: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
) -> pd.DataFrame:
    """Whether each judge could replace a rater, on each criterion and on all of them pooled."""
    by_criterion, rows = _held_out(settings, drafts, ratings), []
    for name, own in holdout_cells(settings, drafts, gold_labels, judgments).items():
        fought = {c.panel.name: _duels(c, by_criterion[c.panel.name]) for c in own if len(c)}
        if fought:
            fought[TOTAL] = _pooled(list(fought.values()))
        partial = {cells.panel.name: cells.partial for cells in own}
        partial[TOTAL] = "partial on some criteria" if any(partial.values()) else None
        for criterion, contest in fought.items():
            found = replacement(*contest, settings.selection.human_margin)
            note = _shortage(found.raters) or partial[criterion]
            rows += [{"candidate": name, "criterion": criterion, **found._asdict(), "note": note}]
    return ALT_TEST.frame(rows)


def _held_out(
    settings: Settings, drafts: pd.DataFrame, ratings: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    held = ratings[ratings["row_id"].isin(drafts["row_id"])].sort_values(["row_id", "rater"])
    return {name: held[held["criterion"] == name] for name in settings.criteria}


def _against_raters(cells: Cells, ratings: pd.DataFrame) -> dict[str, Any]:
    counts = cells.panel.count(ratings)[cells.rows, :-1]
    shared = counts.sum(axis=1) > 1
    if not shared.any():
        return {"n": 0, "verdict": "not_tested", "note": "no holdout draft has two raters"}
    counts = counts[shared]
    judge_rater = (cells.judged[shared] * counts).sum(axis=1) / counts.sum(axis=1)
    rater_rater = pairwise_agreement(counts)
    test = paired(judge_rater - rater_rater, groups=cells.groups[shared])
    return {
        "judge_rater": judge_rater.mean(),
        "rater_rater": rater_rater.mean(),
        **interval_columns("difference", test),
        "verdict": direction(test, test.p_value),
        "note": cells.partial,
    }


def _duels(cells: Cells, ratings: pd.DataFrame) -> Duels:
    rows, given = cells.panel.locate(ratings)
    counts = cells.panel.count(ratings)[rows, :-1]
    position = pd.Index(cells.rows).get_indexer(pd.Index(rows))
    fair = (position >= 0) & (counts.sum(axis=1) > 1)
    judged, ordered = cells.judged[position[fair]], cells.panel.criterion.ordered
    wins = duels(given[fair], counts[fair], judged, ordered)
    return Duels(ratings["rater"].to_numpy(dtype=str)[fair], *wins)


def _pooled(contests: Sequence[Duels]) -> Duels:
    return Duels(*map(np.concatenate, zip(*contests, strict=True)))


def _shortage(raters: int) -> str | None:
    if not raters:
        return f"no rater shares {LEAST_ROWS} holdout drafts with another"
    return "rests on fewer than three raters, so read it as a hint" if raters < 3 else None
