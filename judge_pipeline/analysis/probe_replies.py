"""A candidate's replies to the probes, lined up as votes per draft and condition."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from judge_pipeline.sampling.units import unit_ids
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.probes import Orders, extra_changes, rise
from judge_pipeline.study.rubric import Criterion
from judge_pipeline.tables.judging import CONDITION

SLOTS = ("first", "second")
RUBRIC_CHANGES = ("reordered", "alone")


def label_steps(criterion: Criterion) -> Array:
    """Each label's height: its step on an ordered scale, or else 1 if it passes and 0 if not."""
    if criterion.ordered:
        return np.arange(len(criterion.scale))
    return np.isin(criterion.scale, criterion.passing).astype(int)


class ProbeReplies:
    """Every array that this gives has one row for each probed draft, in the order of their ids."""

    def __init__(
        self,
        candidate: str,
        criteria: dict[str, Criterion],
        drafts: pd.DataFrame,
        probe_judgments: pd.DataFrame,
    ) -> None:
        replies = probe_judgments[probe_judgments["candidate"] == candidate]
        self.criteria = criteria
        self.conditions = set(replies["condition"].unique())
        self._rows, self._ids = pd.factorize(replies["row_id"], sort=True)
        self.groups = _groups(self._ids, drafts)
        self._conditions = pd.Index(CONDITION.values).get_indexer(pd.Index(replies["condition"]))
        self._criteria, self._labels = replies["criterion"].to_numpy(), replies["label"].to_numpy()
        self._votes = {name: self._count(name, c.scale) for name, c in criteria.items()}

    def orders(self) -> Orders:
        votes = self._count("all", SLOTS)
        return Orders(votes["forward"], votes["reversed"])

    def rises(self, before: str, after: str) -> dict[str, Array]:
        """By criterion, the net chance that the label goes up from one condition to the other."""
        return {
            name: rise(votes[before], votes[after], label_steps(self.criteria[name]))
            for name, votes in self._votes.items()
        }

    def changes(self, *conditions: str) -> dict[str, Array]:
        """By criterion, the label changes under `conditions` beyond those of plain repeats."""
        return {
            name: extra_changes(votes["plain"], np.sum([votes[c] for c in conditions], axis=0))
            for name, votes in self._votes.items()
        }

    def _count(self, criterion: str, scale: Sequence[str]) -> dict[str, Array]:
        asked = np.flatnonzero(self._criteria == criterion)
        steps = pd.Index(scale).get_indexer(pd.Index(self._labels[asked]))
        valid = asked[steps >= 0]
        votes = np.zeros((len(CONDITION.values), len(self._ids), len(scale)))
        np.add.at(votes, (self._conditions[valid], self._rows[valid], steps[steps >= 0]), 1)
        return dict(zip(CONDITION.values, votes, strict=True))


def _groups(ids: pd.Index, drafts: pd.DataFrame) -> Array:
    """An editor's length pair is no held-out draft, and so is a group of its own."""
    units = dict(zip(drafts["row_id"], unit_ids(drafts), strict=True))
    return pd.factorize(ids.map(lambda row_id: units.get(row_id, row_id)))[0]
