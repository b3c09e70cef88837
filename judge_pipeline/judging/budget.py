"""A limit on spending, checked against the estimate beforehand and real costs throughout."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from judge_pipeline.errors import IncompleteError
from judge_pipeline.judging.store import payments

RECOUNT_SECONDS = 2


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
        self._spent = self._in_flight = 0.0
        self._counted_at = -float("inf")

    @property
    def spent(self) -> float:
        """Counted anew now and then, since other processes may be spending too."""
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            paid = payments(self.roots)
            paid = paid.filter(pc.starts_with(paid["at"], self._period))
            self._spent = pc.sum(paid["charged"]).as_py() or 0.0
            self._counted_at = time.monotonic()
        return self._spent

    def allows(self, dollars: float) -> bool:
        return not dollars or self.spent + self._in_flight + dollars <= self.limit

    def approve(self, quote: Quote) -> None:
        if not self.allows(quote.dollars):
            raise self._refusal(f"{quote.calls:,} calls would cost about ${quote.dollars:,.2f}")

    @contextmanager
    def reserving(self, estimate: float) -> Iterator[None]:
        """Holds back a call's likely cost while it is in flight."""
        if not self.allows(estimate):
            raise self._refusal("the next call would pass the limit")
        self._in_flight += estimate
        try:
            yield
        finally:
            self._in_flight -= estimate

    def charge(self, dollars: float) -> None:
        self._spent += dollars

    def _refusal(self, cause: str) -> IncompleteError:
        return IncompleteError(
            f"Stopped by the budget: {cause}, and ${self.spent:,.2f} of ${self.limit:,.2f} is "
            f"spent. Raise {self.key} in study.yaml to go on."
        )


class Account(NamedTuple):
    """What some calls are for, where their replies go, and the budget that they count against."""

    round: str
    purpose: str
    replies: Path
    locks: Path
    budget: Budget
