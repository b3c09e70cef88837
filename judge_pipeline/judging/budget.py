"""A limit on spending, checked against the estimate beforehand and real costs throughout."""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from judge_pipeline.errors import IncompleteError
from judge_pipeline.judging.store import payments

RECOUNT_SECONDS = 2
PATIENCE_SECONDS = 0.05


class Quote(NamedTuple):
    """The calls that some work still needs, and an estimate of their cost."""

    calls: int = 0
    dollars: float = 0

    def plus(self, other: "Quote") -> "Quote":
        return Quote(self.calls + other.calls, self.dollars + other.dollars)


class Budget:
    """`limit` dollars for all replies stored under `roots` whose time starts with `period`."""

    def __init__(self, key: str, limit: float, roots: Sequence[Path], period: str = "") -> None:
        self.key, self.limit = key, limit
        self.roots, self._period = roots, period
        self._spent = 0.0
        self._held: list[float] = []
        self._recount_at = -float("inf")

    @property
    def spent(self) -> float:
        """Counted anew now and then, since other processes may be spending too."""
        if (started := time.monotonic()) > self._recount_at:
            paid = payments(self.roots)
            paid = paid.filter(pc.starts_with(paid["at"], self._period))
            self._spent = pc.sum(paid["charged"]).as_py() or 0.0
            # However long the history, counting it takes a small share of the time.
            self._recount_at = started + max(RECOUNT_SECONDS, 50 * (time.monotonic() - started))
        return self._spent

    def allows(self, dollars: float) -> bool:
        return not dollars or self.spent + sum(self._held) + dollars <= self.limit

    def approve(self, quote: Quote) -> None:
        if not self.allows(quote.dollars):
            raise self._refusal(f"{quote.calls:,} calls would cost about {_money(quote.dollars)}")

    async def reserve(self, estimate: float) -> float:
        """Holds back a call's likely cost, and returns it, to be released when the call is over."""
        while not self.allows(estimate):
            # The calls in flight may yet cost less than is held for them.
            if not any(self._held):
                raise self._refusal("the next call would pass the limit")
            await asyncio.sleep(PATIENCE_SECONDS)
        self._held.append(estimate)
        return estimate

    def release(self, held: float) -> None:
        self._held.remove(held)

    def charge(self, dollars: float) -> None:
        self._spent += dollars

    def _refusal(self, cause: str) -> IncompleteError:
        return IncompleteError(
            f"Stopped by the budget: {cause}, and {_money(self.spent)} of {_money(self.limit)} "
            f"is spent. Raise {self.key} in study.yaml to go on."
        )


def _money(dollars: float) -> str:
    return f"${dollars:.4f}" if 0 < dollars < 0.1 else f"${dollars:,.2f}"


class Account(NamedTuple):
    """What some calls are for, where their replies go, and the budget that they count against."""

    round: str
    purpose: str
    replies: Path
    locks: Path
    budget: Budget
