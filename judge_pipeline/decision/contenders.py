"""The rule that picks a judge, from each candidate's floors, cost and speed."""

from collections.abc import Sequence
from math import inf, isnan
from typing import Any, NamedTuple

import pandas as pd

from judge_pipeline.decision.floors import QUALIFIED, worst
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import TOTAL

NEAR = 0.05


class Contender(NamedTuple):
    """A candidate as the rule sees it. An unknown cost or latency is infinite, to rank last."""

    name: str
    state: str
    total: float
    monthly_cost: float
    latency_ms: float
    retired: bool
    floors: list[dict[Any, Any]]  # its rows of `floors` that set a floor

    @property
    def shortfall(self) -> float:
        """How far its worst estimate lies below the floor."""
        gaps = [row["floor"] - row["estimate"] for row in self.floors]
        return max(map(_or_last, gaps))


def contenders(settings: Settings, floors: pd.DataFrame, costs: pd.DataFrame) -> list[Contender]:
    """Every candidate that has floors, in the order of the study."""
    prices = {row["candidate"]: row for row in costs.to_dict("records")}
    found = []
    for name, candidate in settings.candidates.items():
        if rows := floors[floors["candidate"] == name].to_dict("records"):
            price, binding = prices.get(name, {}), [r for r in rows if pd.notna(r["state"])]
            contender = Contender(
                name,
                state=worst(row["state"] for row in binding),
                total=next(row["estimate"] for row in rows if row["criterion"] == TOTAL),
                monthly_cost=_or_last(price.get("monthly_cost", inf)),
                latency_ms=_or_last(price.get("median_latency_ms", inf)),
                retired=candidate.retired,
                floors=binding,
            )
            found.append(contender)
    return found


def finalists(field: Sequence[Contender]) -> list[Contender]:
    """The cleared candidates or, failing those, the provisional: cheapest first, then best."""
    for state in QUALIFIED:
        if found := [c for c in field if c.state == state and not c.retired]:
            return sorted(found, key=lambda c: (c.monthly_cost, -c.total, c.name))
    return []


def choose(field: Sequence[Contender], mode: str) -> Contender | None:
    """The cheapest finalist or, for interactive use, the fastest within five points of it."""
    ranked = finalists(field)
    if not ranked or mode == "batch":
        return next(iter(ranked), None)
    return min((c for c in ranked if is_near(c, ranked[0])), key=lambda c: c.latency_ms)


def is_near(one: Contender, other: Contender) -> bool:
    return round(abs(one.total - other.total), 9) <= NEAR


def _or_last(figure: float) -> float:
    return inf if isnan(figure) else figure
