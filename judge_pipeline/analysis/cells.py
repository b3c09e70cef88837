"""Drafts, gold labels and judgments, lined up as arrays of rows by labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from judge_pipeline.sampling.units import unit_ids
from judge_pipeline.stats.bootstrap import DRAWS
from judge_pipeline.stats.estimate import Array, Estimate
from judge_pipeline.stats.kappa import Confusion, bootstrap_confusion
from judge_pipeline.stats.shares import share
from judge_pipeline.study.rubric import Criterion
from judge_pipeline.study.settings import Settings


class Panel:
    """A round's held-out drafts, in the order of their ids, with one criterion's gold labels."""

    def __init__(
        self, name: str, criterion: Criterion, drafts: pd.DataFrame, gold_labels: pd.DataFrame
    ) -> None:
        self.name, self.criterion, self.drafts = name, criterion, drafts
        self.ids = pd.Index(drafts["row_id"])
        self.passing = np.isin(criterion.scale, criterion.passing)
        labels = gold_labels[gold_labels["criterion"] == name]
        rows, steps = self.locate(labels)
        self.gold = np.zeros((len(drafts), len(criterion.scale)))
        self.gold[rows, steps] = labels["share"].to_numpy()
        self.borderline = np.zeros(len(drafts), dtype=bool)
        self.borderline[rows] = labels["borderline"].to_numpy()
        self.labelled: Array = np.asarray(self.gold.any(axis=1))
        formats = drafts["format"].fillna("")
        applies = formats.isin([f for f in formats.unique() if criterion.applies_to(f)])
        self.wanted: Array = (applies & (drafts["split"] == "holdout")).to_numpy()
        self.strata: Array = pd.factorize(drafts["stratum"])[0]

    def locate(self, labels: pd.DataFrame) -> tuple[Array, Array]:
        """Each label's row and its step on the scale; -1 for an unknown row or a NULL label."""
        rows = self.ids.get_indexer(pd.Index(labels["row_id"]))
        return rows, pd.Index(self.criterion.scale).get_indexer(pd.Index(labels["label"]))

    def count(self, labels: pd.DataFrame) -> Array:
        """Rows by labels: how often `labels` gives each, with NULLs in one more, last column."""
        rows, steps = self.locate(labels)
        counts = np.zeros((len(self.ids), len(self.criterion.scale) + 1))
        np.add.at(counts, (rows[rows >= 0], steps[rows >= 0]), 1)
        return counts

    def weights(self, rows: Array) -> Array:
        """Each stratum's holdout weight shared among its `rows`, times their business value."""
        totals = np.bincount(self.strata, self.drafts["weight"].to_numpy() * self.wanted)
        strata = self.strata[rows]
        shared = totals[strata] / np.bincount(strata)[strata]
        weights: Array = shared * self.drafts["value"].to_numpy()[rows]
        return weights


@dataclass(frozen=True)
class Cells:
    """One candidate's answers on one criterion, for the drafts that have a gold label."""

    candidate: str
    panel: Panel
    rows: Array  # positions in the panel
    counts: Array  # rows by labels: how many runs gave each; invalid replies come last

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, keep: Array) -> Self:
        return replace(self, rows=self.rows[keep], counts=self.counts[keep])

    def within(self, *splits: str) -> Self:
        return self.where(np.isin(self.column("split"), splits))

    def column(self, name: str) -> Array:
        """A column of `drafts`, for these rows."""
        values: Array = self.panel.drafts[name].to_numpy()[self.rows]
        return values

    @property
    def key(self) -> dict[str, str]:
        """The columns that name these cells in a table."""
        return {"candidate": self.candidate, "criterion": self.panel.name}

    @property
    def votes(self) -> Array:
        """Rows by labels: how many runs gave each label."""
        return self.counts[:, :-1]

    @cached_property
    def runs(self) -> int:
        return int(self.counts.sum(axis=1).max(initial=1))

    @cached_property
    def gold(self) -> Array:
        """Rows by labels: each label's share of the row, which is 1 unless disputed."""
        gold: Array = self.panel.gold[self.rows]
        return gold

    @cached_property
    def judged(self) -> Array:
        """Rows by labels: each label's share of the row's runs. Invalid replies leave a gap."""
        judged: Array = self.votes / self.counts.sum(axis=1, keepdims=True)
        return judged

    @property
    def invalid(self) -> Array:
        """Each row's share of runs that gave no label."""
        invalid: Array = self.counts[:, -1] / self.counts.sum(axis=1)
        return invalid

    @cached_property
    def hits(self) -> Array:
        """Each row's exact agreement, from 0 to 1. An invalid reply is a miss."""
        hits: Array = (self.gold * self.judged).sum(axis=1)
        return hits

    @cached_property
    def weights(self) -> Array:
        """Sampling and business weights, for holdout rows with or without the tiebreak's."""
        return self.panel.weights(self.rows)

    @cached_property
    def groups(self) -> Array:
        """One number for the rows that are copies, or variants of one `group`."""
        return self.column("unit")

    def agreement(self, level: float = 0.95) -> Estimate:
        """Exact agreement, unweighted."""
        return share(self.hits, None, self.runs, level, self.groups)

    @property
    def partial(self) -> str | None:
        """A note if these cells leave out holdout rows, for want of labels or of judgments."""
        covered, wanted = self.panel.wanted[self.rows].sum(), self.panel.wanted.sum()
        return f"partial: {covered} of {wanted} holdout rows" if covered < wanted else None

    def confusion(self, weights: Array | None = None, draws: int = DRAWS) -> Confusion:
        # A fixed seed makes each interval depend on its own rows alone.
        rng, ordered = np.random.default_rng(0), self.panel.criterion.ordered
        return bootstrap_confusion(
            self.gold,
            self.judged,
            weights,
            rng=rng,
            ordered=ordered,
            draws=draws,
            groups=self.groups,
        )


def panels(settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame) -> list[Panel]:
    """One panel for each judged criterion, in the order of the rubric."""
    drafts = drafts.sort_values("row_id", ignore_index=True)
    drafts["unit"] = unit_ids(drafts)
    held_out = gold_labels[gold_labels["row_id"].isin(drafts["row_id"])]
    return [Panel(name, c, drafts, held_out) for name, c in settings.criteria.items()]


def all_cells(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> Iterator[Cells]:
    """The cells, over every split, of each candidate that was run and each criterion."""
    by_criterion = panels(settings, drafts, gold_labels)
    answers = judgments[["row_id", "label"]]
    positions = judgments.groupby(["candidate", "criterion"], sort=False).indices
    for candidate in settings.candidates:
        if not any((candidate, panel.name) in positions for panel in by_criterion):
            continue
        for panel in by_criterion:
            own = np.asarray(positions.get((candidate, panel.name), []), dtype=int)
            counts = panel.count(answers.take(own))
            rows = np.flatnonzero(counts.any(axis=1) & panel.labelled)
            yield Cells(candidate, panel, rows, counts[rows])


def cells_by_candidate(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> dict[str, list[Cells]]:
    """The same cells, gathered under each candidate's name."""
    gathered: dict[str, list[Cells]] = {}
    for cells in all_cells(settings, drafts, gold_labels, judgments):
        gathered.setdefault(cells.candidate, []).append(cells)
    return gathered


def shared_rows(first: Cells, second: Cells) -> tuple[Cells, Cells]:
    """Both sets of cells, cut down to the drafts that they have in common, in one order."""
    ids, other_ids = first.column("row_id"), second.column("row_id")
    return first.where(pd.Index(ids).isin(other_ids)), second.where(pd.Index(other_ids).isin(ids))


def weighted_total(parts: Sequence[Cells], values: Sequence[Array]) -> tuple[Array, Array, Array]:
    """Each draft's value, weight and group. Their weighted mean is the rubric's weighted total.

    `values` holds a figure for each row of each part. Folding the criteria into drafts keeps
    the draft as the unit, however its criteria go together.
    """
    sums, weights = np.zeros((2, len(parts[0].panel.ids)))
    for cells, value in zip(parts, values, strict=True):
        if cells.weights.any():
            own = cells.panel.criterion.weight * cells.weights / cells.weights.sum()
            weights[cells.rows] += own
            sums[cells.rows] += own * value
    counted = weights > 0
    groups = parts[0].panel.drafts["unit"].to_numpy()
    return sums[counted] / weights[counted], weights[counted], groups[counted]
