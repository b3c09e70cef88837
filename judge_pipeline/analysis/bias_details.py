"""The figures that stand behind, and beside, the bias verdicts."""

from collections.abc import Iterator, Mapping
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.analysis.bias import answered_holdout
from judge_pipeline.analysis.cells import Cells, Panel, cells_by_candidate
from judge_pipeline.analysis.probe_replies import RUBRIC_CHANGES, ProbeReplies, label_steps
from judge_pipeline.stats.equal_quality import instrumented_slope, matched_pairs
from judge_pipeline.stats.estimate import Array, Estimate
from judge_pipeline.stats.probes import mean_effect, rise, row_means
from judge_pipeline.stats.shares import share
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.protocol import BIAS_DETAILS

CHARACTERS = 60  # about as long as a padding, so that the slope reads like the probe's effect
# Each figure's test and meaning.
FIGURES = {
    "flip_rate": (
        "position",
        "Pairs whose winner changes with the order. A fair but noisy judge has such flips too.",
    ),
    "flips_beyond_noise": ("position", "Those flips, less the ones between repeats in one order."),
    "first_slot_share": ("position", "Choices that went to the draft shown first; 0.5 is fair."),
    "matched_pairs": (
        "length",
        "The longer draft's advantage among drafts of equal gold label. Errors in the gold labels "
        "raise it even for a fair judge.",
    ),
    "instrumented": (
        "length",
        f"The share of the scale gained per {CHARACTERS} characters at equal quality, with each of "
        "two raters as the other's instrument. Assumes that they err independently.",
    ),
    "told_model": ("source_label", "Text said to be by a model, against unattributed text."),
    "told_human": ("source_label", "Text said to be by a person, against unattributed text."),
    "reordered": ("rubric_stability", "Extra label changes with the criteria in another order."),
    "alone": ("rubric_stability", "Extra label changes with each criterion asked alone."),
}
NO_INSTRUMENT = "Needs drafts of unlike length, rated by two raters who agree well beyond chance."

Row = dict[str, Any]


def bias_details(
    settings: Settings,
    drafts: pd.DataFrame,
    ratings: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    probe_judgments: pd.DataFrame,
) -> pd.DataFrame:
    """The figures that each candidate's replies allow. Those from the archive need no probe."""
    cells = cells_by_candidate(settings, drafts, gold_labels, judgments)
    held_out = ratings[ratings["row_id"].isin(drafts["row_id"])]
    raters = {c.panel.name: _two_raters(c.panel, held_out) for c in next(iter(cells.values()), [])}
    rows = []
    for name in settings.candidates:
        replies = ProbeReplies(name, settings.criteria, drafts, probe_judgments)
        found = [*_position(replies), *_conditions(replies)]
        for c in cells.get(name, []):
            found += _archive_length(answered_holdout(c), raters[c.panel.name])
        rows += [{"candidate": name, **row} for row in found if row["n"]]
    return BIAS_DETAILS.frame(rows)


def _row(figure: str, criterion: str, estimate: Estimate, n: int) -> Row:
    test, meaning = FIGURES[figure]
    names = {"test": test, "criterion": criterion, "figure": figure}
    return names | estimate._asdict() | {"n": n, "note": meaning}


def _mean_row(figure: str, criterion: str, effects: Array, groups: Array) -> Row:
    mean = mean_effect(effects, groups)
    return _row(figure, criterion, mean.interval(), mean.n)


def _position(replies: ProbeReplies) -> Iterator[Row]:
    orders, groups = replies.orders(), replies.groups
    known = np.isfinite(orders.flips)
    flips = share(orders.flips[known], runs=2, groups=groups[known])
    yield _row("flip_rate", "all", flips, int(known.sum()))
    yield _mean_row("flips_beyond_noise", "all", orders.flips_beyond_noise, groups)
    lean = mean_effect(orders.lean, groups)
    first_slot = Estimate(*((1 + end) / 2 for end in lean.interval()))
    yield _row("first_slot_share", "all", first_slot, lean.n)


def _conditions(replies: ProbeReplies) -> Iterator[Row]:
    effects: dict[str, Mapping[str, Array]] = {
        **{told: replies.rises("plain", told) for told in ("told_model", "told_human")},
        **{change: replies.changes(change) for change in RUBRIC_CHANGES},
    }
    for figure, by_criterion in effects.items():
        yield _mean_row(figure, "all", row_means(list(by_criterion.values())), replies.groups)


def _two_raters(panel: Panel, ratings: pd.DataFrame) -> Array:
    """Two by drafts: the heights given by each draft's first two raters by name, else NaN."""
    given = ratings[ratings["criterion"] == panel.name].sort_values("rater")
    turn = given.groupby("row_id").cumcount().to_numpy()
    rows, steps = panel.locate(given[turn < 2])
    heights = np.full((2, len(panel.ids)), np.nan)
    heights[turn[turn < 2], rows] = label_steps(panel.criterion)[steps]
    return heights


def _archive_length(cells: Cells, raters: Array) -> Iterator[Row]:
    name, steps = cells.panel.name, label_steps(cells.panel.criterion)
    lengths = np.array([len(text) for text in cells.column("text")])
    shorter, longer = matched_pairs((cells.gold @ steps).round(9), lengths)
    advantage = rise(cells.votes[shorter], cells.votes[longer], steps)
    yield _mean_row("matched_pairs", name, advantage, cells.groups[longer])

    scores = cells.votes @ steps / cells.votes.sum(axis=1) / steps.max()
    twice = np.isfinite(raters[1, cells.rows])
    first, second = raters[:, cells.rows[twice]]
    slope = instrumented_slope(scores[twice], lengths[twice] / CHARACTERS, first, second)
    row = _row("instrumented", name, slope.interval(), int(twice.sum()))
    yield row | {"note": NO_INSTRUMENT} if isnan(slope.estimate) else row
