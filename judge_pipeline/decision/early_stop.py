"""Whether a candidate has failed so clearly that further calls would be wasted."""

from math import ceil

import pandas as pd
from scipy.special import bdtr

from judge_pipeline.analysis.cells import Cells, all_cells
from judge_pipeline.decision.floors import criterion_floor
from judge_pipeline.stats.estimate import ALPHA
from judge_pipeline.study.settings import Settings


def clearly_failed(
    settings: Settings,
    drafts: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    looks: int,
) -> bool:
    """Judge one candidate's first run so far, made over shuffled drafts.

    `looks` is how often the question will be put in all. The exact test ignores weights, so
    the weighted floor must have failed too: stopping never contradicts `floors`.
    """
    first_run = judgments[judgments["run_index"] == 1]
    return any(
        is_hopeless(cells.within("holdout"), tests=max(looks, 1) * len(settings.criteria))
        for cells in all_cells(settings, drafts, gold_labels, first_run)
    )


def is_hopeless(cells: Cells, tests: int) -> bool:
    """One of `tests` exact binomial tests, which between them err at most one time in twenty."""
    # A disputed draft scores a fraction; rounding up can only delay a stop.
    hits = ceil(round(cells.hits.sum(), 9))
    chance = bdtr(hits, len(cells), cells.panel.criterion.floor)
    return bool(chance < ALPHA / tests) and criterion_floor(cells)["state"] == "failed"
