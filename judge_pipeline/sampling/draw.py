"""A stratified draw of whole units."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judge_pipeline.sampling.units import shuffle_key, unit_ids

USEFUL_MINIMUM = 10
Mask = NDArray[np.bool_]


def strata_of(drafts: pd.DataFrame, columns: Sequence[str] | None) -> pd.Series:
    """Each draft's stratum, such as `strong / ad`. Columns that hold nothing are skipped."""
    names = ("band", "format") if columns is None else columns
    parts = [drafts[n].fillna("none") for n in names if n in drafts and drafts[n].notna().any()]
    if not parts:
        return pd.Series("all", index=drafts.index)
    # Numbered first, so that there is one string per stratum and not one per draft.
    codes, cells = pd.MultiIndex.from_arrays(parts).factorize()
    labels = np.array([" / ".join(map(str, cell)) for cell in cells], dtype=object)
    return pd.Series(labels[codes], index=drafts.index)


class Urn:
    """Drafts, with a `stratum`, from which slices are drawn one after another."""

    def __init__(self, drafts: pd.DataFrame, seed: object) -> None:
        self.drafts = drafts
        self.left = np.ones(len(drafts), dtype=bool)
        self._strata = pd.factorize(drafts["stratum"], sort=True)[0]
        self._units = unit_ids(drafts)
        self._sizes = np.bincount(self._units)
        self._by_unit = np.lexsort((shuffle_key(drafts["row_id"], [seed, "lead"]), self._units))
        self._starts = np.cumsum(self._sizes) - self._sizes
        # A unit is ranked by one of its drafts, so that a large one is no likelier than a small.
        leaders = self._by_unit[self._starts[self._sizes > 0]]
        self._leaders = leaders[np.argsort(shuffle_key(drafts["row_id"].iloc[leaders], seed))]

    @property
    def linked(self) -> int:
        """How many drafts have a copy or share a group."""
        return int(self._sizes[self._sizes > 1].sum())

    def remove(self, rows: Mask) -> None:
        """Takes these drafts, and the rest of their units, out of the draw."""
        self.left &= ~self._whole_units(rows)

    def draw(self, size: int, preferred: Mask, among: Mask | None = None) -> pd.DataFrame:
        """Up to `size` drafts: from the `preferred` if they can fill it, else from all."""
        population = self.left if among is None else self.left & self._whole_units(among)
        enough = (population & preferred).sum() >= size
        eligible = population & self._whole_units(preferred) if enough else population
        rows = np.fromiter(self._take(size, eligible, population), dtype=np.int64)
        self.left[rows] = False
        return self.drafts.iloc[rows].sort_values("row_id")

    def _whole_units(self, rows: Mask) -> Mask:
        return np.isin(self._units, self._units[rows])

    def _take(self, size: int, eligible: Mask, population: Mask) -> Iterator[int]:
        """Serves the stratum furthest below its minimum, then below its share (Sainte-Laguë)."""
        leaders = self._leaders[eligible[self._leaders]]
        totals = np.bincount(self._strata[population], minlength=self._strata.max(initial=0) + 1)
        minimum = min(USEFUL_MINIMUM, max(1, size // (2 * max(1, int(np.count_nonzero(totals))))))
        queues = {
            int(str(stratum)): iter(rows.to_numpy())
            for stratum, rows in pd.Series(leaders).groupby(self._strata[leaders])
        }
        drawn = np.zeros_like(totals)

        def turn(stratum: int) -> tuple[float, float, int]:
            is_short = drawn[stratum] < min(minimum, totals[stratum] / 2)
            by_share = (drawn[stratum] + 0.5) / totals[stratum]
            return drawn[stratum] if is_short else np.inf, by_share, stratum

        turns = sorted(map(turn, queues))
        while size and turns:
            was = heapq.heappop(turns)
            stratum = was[-1]
            if was == turn(stratum):  # or else another stratum's unit has added to this one
                units = (self._units[leader] for leader in queues[stratum])
                unit = next((unit for unit in units if self._sizes[unit] <= size), None)
                if unit is None:
                    continue
                rows = self._by_unit[self._starts[unit] :][: self._sizes[unit]]
                np.add.at(drawn, self._strata[rows], 1)
                size -= len(rows)
                yield from rows
            heapq.heappush(turns, turn(stratum))


def weighted(drawn: pd.DataFrame, population: pd.DataFrame) -> pd.DataFrame:
    """Adds how many drafts of the population each drawn one stands for."""
    ratios = population["stratum"].value_counts() / drawn["stratum"].value_counts()
    return drawn.assign(weight=drawn["stratum"].map(ratios).astype(float))
