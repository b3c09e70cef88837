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
    level = ALPHA / (max(looks, 1) * len(settings.criteria))
    first_run = judgments[judgments["run_index"] == 1]
    so_far = (c.within("holdout") for c in all_cells(settings, drafts, gold_labels, first_run))
    return any(
        _chance_of_so_few(cells) < level and criterion_floor(cells)["state"] == "failed"
        for cells in so_far
        if len(cells)
    )


def _chance_of_so_few(cells: Cells) -> float:
    # A disputed draft scores a fraction; rounding up can only delay a stop.
    hits = ceil(round(cells.hits.sum(), 9))
    return float(bdtr(hits, len(cells), cells.panel.criterion.floor))
