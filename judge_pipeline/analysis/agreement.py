"""Each judge against the gold labels, by criterion and slice."""

from collections.abc import Iterator
from functools import partial
from math import isnan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Cells, all_cells
from judge_pipeline.stats.bootstrap import DRAWS, steps_apart
from judge_pipeline.stats.estimate import Array, Estimate
from judge_pipeline.stats.paired import paired
from judge_pipeline.stats.shares import share
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import AGREEMENT, CONFUSION

GROUP_DRAWS = 500  # no decision rests on a group's kappa, and a study has many groups
ONE_LABEL = "the gold labels of the drafts that it answered are all the same"
NO_ANSWER = "the judge gave no valid label"
NO_WEIGHT = "these drafts have no weight"


class Slice(NamedTuple):
    name: str
    cells: Cells
    weights: Array
    draws: int = DRAWS
    note: str | None = None


class Figure(NamedTuple):
    metric: str
    value: Estimate
    n: int
    why_null: str


def agreement(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    """Every metric that suits a criterion's scale, on every slice that has drafts."""
    return AGREEMENT.frame(
        _row(part, figure)
        for cells in all_cells(settings, drafts, gold_labels, judgments)
        for part in _slices(cells)
        if len(part.cells)
        for figure in figures(part)
    )


def confusion(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    """The whole table of gold label by judge's label, and invalid replies where there are any."""
    rows = []
    for cells in all_cells(settings, drafts, gold_labels, judgments):
        held, scale = cells.within("holdout"), cells.panel.criterion.scale
        table = held.gold.T @ np.column_stack([held.judged, held.invalid])
        labels = (*scale, None)
        rows += [
            {**cells.key, "gold_label": scale[gold], "label": labels[given], "rows": count}
            for (gold, given), count in np.ndenumerate(table)
            if count or (len(held) and labels[given])
        ]
    return CONFUSION.frame(rows)


def figures(part: Slice) -> Iterator[Figure]:
    """The metrics of one slice."""
    cells, weights, criterion = part.cells, part.weights, part.cells.panel.criterion
    share_of = partial(share, weights=weights, runs=cells.runs, groups=cells.groups)
    yield Figure("exact", share_of(cells.hits), len(cells), NO_WEIGHT)
    if criterion.ordered and len(criterion.scale) > 2:
        near = (cells.gold @ (steps_apart(len(criterion.scale)) <= 1) * cells.judged).sum(axis=1)
        yield Figure("within_one", share_of(near), len(cells), NO_WEIGHT)
    yield from _beyond_chance(part)
    yield from _among_valid_replies(cells, weights)
    if part.name == "all":
        commonest = cells.gold[:, cells.gold.sum(axis=0).argmax()]
        yield Figure("invalid", share_of(cells.invalid), len(cells), NO_WEIGHT)
        yield Figure("baseline", share_of(commonest, runs=1), len(cells), NO_WEIGHT)


def _slices(cells: Cells) -> Iterator[Slice]:
    held = cells.within("holdout")
    yield Slice("all", held, np.ones(len(held)), note=held.partial)
    yield Slice("weighted", held, held.weights, note=held.partial)
    for split in ("fresh", "challenge"):
        own = cells.within(split)
        yield Slice(split, own, np.ones(len(own)))
    difficulty = np.where(held.panel.borderline[held.rows], "borderline", "easy")
    groups = {"format": held.column("format"), "source": held.column("source")}
    for field, values in {**groups, "difficulty": difficulty}.items():
        for value in np.unique(values[pd.notna(values)]):
            own = held.where(values == value)
            yield Slice(f"{field}={value}", own, np.ones(len(own)), GROUP_DRAWS, held.partial)


def _beyond_chance(part: Slice) -> Iterator[Figure]:
    tables = part.cells.confusion(part.weights, part.draws)
    n = int(part.cells.votes.any(axis=1).sum())
    why_null = ONE_LABEL if n else NO_ANSWER
    yield Figure("kappa", tables.kappa(), n, why_null)
    if part.cells.panel.criterion.ordered:
        yield Figure("weighted_kappa", tables.weighted_kappa(), n, why_null)
        yield Figure("spearman", tables.spearman(), n, "the gold or the judge has only one label")


def _among_valid_replies(cells: Cells, weights: Array) -> Iterator[Figure]:
    """An invalid reply is neither a flip, a pass nor a fail, so these metrics leave it out."""
    valid = cells.votes.sum(axis=1)
    steady = cells.votes.max(axis=1) == valid
    among, why_null = weights * (valid > 1), "no draft has two labels"
    yield _share_of("self_agreement", steady, among, 1, cells.groups, why_null)

    criterion, answered = cells.panel.criterion, valid > 0
    gold, given = cells.gold[answered], cells.votes[answered] / valid[answered, None]
    weights, groups, passing = weights[answered], cells.groups[answered], cells.panel.passing
    for metric, side, verb in (("false_pass", passing, "fail"), ("false_fail", ~passing, "pass")):
        among, why_null = weights * (gold @ ~side), f"the gold labels {verb} no draft it answered"
        yield _share_of(metric, given @ side, among, cells.runs, groups, why_null)
    if criterion.ordered:
        offset = paired((given - gold) @ np.arange(len(criterion.scale)), weights, groups=groups)
        yield Figure("mean_offset", offset.interval(), offset.n, NO_ANSWER)


def _share_of(
    metric: str, hits: Array, among: Array, runs: int, groups: Array, why_null: str
) -> Figure:
    found = share(hits.astype(float), among, runs, groups=groups)
    return Figure(metric, found, int((among > 0).sum()), why_null)


def _row(part: Slice, figure: Figure) -> dict[str, Any]:
    notes = [figure.why_null if isnan(figure.value.estimate) else None, part.note]
    return {
        **part.cells.key,
        "slice": part.name,
        "metric": figure.metric,
        **figure.value._asdict(),
        "n": figure.n,
        "note": "; ".join(filter(None, notes)) or None,
    }
