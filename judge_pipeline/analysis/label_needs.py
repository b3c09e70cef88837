"""What labelling is still needed, known before any judge is called."""

from math import nan
from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Panel, panels
from judge_pipeline.stats.power import rows_to_clear
from judge_pipeline.stats.shares import effective_rows, share
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import LABEL_NEEDS

ASSUMED_LEAD = 0.10
RATERS = 2
SECONDS_PER_LABEL = 15


def label_needs(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame
) -> pd.DataFrame:
    """For each criterion that the holdout has drafts for: labels in hand, and labels to come."""
    return LABEL_NEEDS.frame(
        _needs(panel) for panel in panels(settings, drafts, gold_labels) if panel.wanted.any()
    )


def _needs(panel: Panel) -> dict[str, Any]:
    wanted, labelled = np.flatnonzero(panel.wanted), np.flatnonzero(panel.wanted & panel.labelled)
    gold, floor = panel.gold[labelled], panel.criterion.floor
    assumed = round(min(floor + ASSUMED_LEAD, (1 + floor) / 2), 6)
    needed = rows_to_clear(floor, assumed, _design_effect(panel.weights(wanted)))
    missing = max(len(wanted), needed or 0) - len(labelled)
    row = {
        "criterion": panel.name,
        "floor": floor,
        "wanted": len(wanted),
        "labelled": len(labelled),
        "disputed": int((gold.max(axis=1) < 1).sum()),
        "ceiling": share(gold.max(axis=1), panel.weights(labelled)).estimate,
        "prevalence": (gold @ panel.passing).mean() if len(labelled) else nan,
        "assumed_agreement": assumed,
        "needed": needed,
        "hours": missing * RATERS * SECONDS_PER_LABEL / 3600,
    }
    return {**row, "note": " ".join(_in_words(row, missing))}


def _design_effect(weights: np.ndarray) -> float:
    if not weights.any():
        return 1
    return round(len(weights) / effective_rows(np.ones(len(weights)), weights, runs=1), 9)


def _in_words(row: dict[str, Any], missing: int) -> list[str]:
    sentences = ["No number of labels can show a floor of 100%."]
    if row["needed"]:
        sentences = [
            f"A judge that truly agrees {row['assumed_agreement']:.0%} of the time needs "
            f"{row['needed']:,} labelled drafts to clear {row['floor']:.0%} four times in five."
        ]
        if row["needed"] > row["wanted"]:
            sentences.append(f"The holdout has only {row['wanted']:,}.")
    if missing:
        sentences.append(
            f"Labelling {missing:,} more takes about {row['hours']:.1f} hours "
            f"({RATERS} raters, {SECONDS_PER_LABEL} seconds a label)."
        )
    if row["disputed"]:
        below = ", which is below the floor" if row["ceiling"] < row["floor"] else ""
        sentences.append(
            f"Until the disputed drafts ({row['disputed']:,}) are adjudicated, "
            f"no judge can score above {row['ceiling']:.1%}{below}."
        )
    if row["prevalence"] in (0, 1):
        side = "passes" if row["prevalence"] else "fails"
        sentences.append(f"Every labelled draft {side}: label some of the other kind.")
    return sentences
