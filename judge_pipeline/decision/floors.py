"""Whether each candidate's agreement is shown to reach the study's floors."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import Any

import pandas as pd

from judge_pipeline.analysis.cells import Cells, cells_by_candidate, weighted_total
from judge_pipeline.stats.estimate import ONE_SIDED, Array, Estimate
from judge_pipeline.stats.power import rows_to_clear
from judge_pipeline.stats.shares import effective_rows, share
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import TOTAL
from judge_pipeline.tables.decision import FLOORS, STATES

TIE = 0.01
QUALIFIED = STATES[:2]


def floors(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    """Each floor's state, on the holdout pooled with any tiebreak drafts that were judged."""
    return floors_of(settings, cells_by_candidate(settings, drafts, gold_labels, judgments))


def floors_of(settings: Settings, judged: Mapping[str, Sequence[Cells]]) -> pd.DataFrame:
    """The same table, from each candidate's cells."""
    rows = []
    for own in judged.values():
        parts = [cells.within("holdout", "tiebreak") for cells in own]
        if any(map(len, parts)):
            rows += [*map(criterion_floor, parts), _total(parts, settings.selection.total_floor)]
    return FLOORS.frame(rows)


def criterion_floor(cells: Cells) -> dict[str, Any]:
    """One row of `floors`. A judge that is not shown to beat chance cannot qualify."""
    row = _standing(
        cells.hits, cells.weights, cells.groups, cells.runs, cells.panel.criterion.floor
    )
    kappa = cells.confusion(cells.weights).kappa()
    doubt = None if kappa.low > 0 else _doubt(cells, kappa, row["state"])
    if doubt and row["state"] in QUALIFIED:
        row |= {"state": "not_shown", "more_labels": None}
    tiebreak = len(cells.within("tiebreak"))
    notes = [doubt, cells.partial, f"includes {tiebreak} tiebreak rows" if tiebreak else None]
    return {
        **cells.key,
        **row,
        "kappa": kappa.estimate,
        "kappa_low": kappa.low,
        "failing_rows": round((cells.gold @ ~cells.panel.passing).sum(), 6),
        "note": "; ".join(filter(None, notes)) or None,
    }


def state_against(floor: float, found: Estimate) -> str:
    """The state of a floor, given agreement with its one-sided bounds."""
    if found.low >= floor and _is_beyond_a_tie(found.estimate, floor):
        return "cleared"
    if found.estimate >= floor:
        return "provisional"
    return "failed" if found.high < floor else "not_shown"


def worst(states: Iterable[str | None]) -> str:
    """A candidate's state: the worst among the floors that are set."""
    return max(filter(None, states), key=STATES.index)


def _total(parts: Sequence[Cells], floor: float | None) -> dict[str, Any]:
    hits, weights, groups = weighted_total(parts, [cells.hits for cells in parts])
    row = _standing(hits, weights, groups, sum(cells.runs for cells in parts), floor)
    missing = [cells.panel.name for cells in parts if not len(cells)]
    notes = [
        "no floor is set on the total" if floor is None else None,
        f"leaves out {', '.join(missing)}" if missing else None,
        next(filter(None, (cells.partial for cells in parts)), None),
    ]
    note = "; ".join(filter(None, notes)) or None
    return {"candidate": parts[0].candidate, "criterion": TOTAL, **row, "note": note}


def _standing(
    hits: Array, weights: Array, groups: Array, runs: int, floor: float | None
) -> dict[str, Any]:
    found = share(hits, weights, runs, ONE_SIDED, groups)
    row = {"estimate": found.estimate, "bound": found.low, "upper_bound": found.high}
    if floor is None:
        return {**row, "n": len(hits)}
    state, more = state_against(floor, found), None
    if state == "provisional" and _is_beyond_a_tie(found.estimate, floor):
        design_effect = len(hits) / effective_rows(hits, weights, runs, groups)
        more = max((rows_to_clear(floor, found.estimate, design_effect) or 0) - len(hits), 1)
    return {**row, "n": len(hits), "floor": floor, "state": state, "more_labels": more}


def _is_beyond_a_tie(estimate: float, floor: float) -> bool:
    return round(estimate - floor, 9) > TIE


def _doubt(cells: Cells, kappa: Estimate, state: str) -> str | None:
    """Why kappa is not shown to be above zero. A failed floor's own figure is reason enough."""
    if not len(cells):
        return "no draft has both a gold label and a judgment"
    if not cells.weights.any():
        return "every labelled draft has a value of 0"
    if not cells.votes.any():
        return "the judge gave no valid label"
    if isnan(kappa.estimate):
        return "the gold labels are all the same, so agreement beyond chance cannot be shown"
    return None if state == "failed" else "agreement is not shown to be better than chance"
