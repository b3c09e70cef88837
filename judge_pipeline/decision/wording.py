"""Figures and lists as they stand in the sentences of a decision."""

from collections.abc import Iterable


def percent(share: float) -> str:
    """A share to a tenth of a point, so that a near miss does not read as the floor itself."""
    return f"{share:.1%}".replace(".0%", "%")


def dollars(amount: float) -> str:
    return f"${amount:,.2f}".removesuffix(".00")


def listed(words: Iterable[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
