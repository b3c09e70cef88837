"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Sequence

from judge_pipeline.inputs.blocks import Notation

LARGEST = 1e15
CURRENCY = "$€£¥ "
GAPS = " '\u2019"
OTHER_MARK = {".": ",", ",": "."}
SHAPES = {
    mark: re.compile(
        # An exponent or thousands separators, never both: 2.000E+03 is two thousand.
        rf"[-+]?(?=\D?\d)(?:\d*(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{other}{GAPS}]\d{{2,3}})*[{other}{GAPS}]\d{{3}}(?:[{mark}]\d*)?)",
        re.ASCII,
    )
    for mark, other in OTHER_MARK.items()
}


def read_numbers(
    cells: Sequence[str], *, whole: bool, decimal: str | None, notation: Notation
) -> list[float | str]:
    """For each of a column's distinct cells its number, or why it has none.

    1,234 is read by the `decimal` mark, or else by the mark that the column's other cells show.
    """
    readings = [_readings(cell) for cell in cells]
    shown = {mark for reading in readings if len(reading) == 1 for mark in reading}
    mark = decimal or (shown.pop() if len(shown) == 1 else None)
    is_mixed = len(shown) > 1
    numbers: list[float | str] = []
    for cell, reading in zip(cells, readings, strict=True):
        if mark:
            reading = {m: number for m, number in reading.items() if m == mark}
        elif len(set(reading.values())) > 1 and not is_mixed:
            reading = _usual(cell, reading, whole, notation)
        numbers.append(_checked(set(reading.values()), whole))
    return numbers


def _readings(cell: str) -> dict[str, float]:
    """What the cell means under each decimal mark that it can have."""
    plain = unicodedata.normalize("NFKC", cell).strip(CURRENCY).replace("\u2212", "-")
    return {
        mark: float(re.sub(f"[{OTHER_MARK[mark]}{GAPS}]", "", plain).replace(",", "."))
        for mark, shape in SHAPES.items()
        if shape.fullmatch(plain)
    }


def _usual(cell: str, both: dict[str, float], whole: bool, notation: Notation) -> dict[str, float]:
    """Settles 1.234 or 1,234 where the kind of column or file leaves no real doubt."""
    if "." in cell and (notation == "typed" or (notation == "written" and not whole)):
        return {".": both["."]}
    return {"": max(both.values())} if whole else both


def _checked(numbers: set[float], whole: bool) -> float | str:
    if not numbers:
        return "is not a number"
    if len(numbers) > 1:
        return (
            f"could be {min(numbers):g} or {max(numbers):g}. Give the file's decimal mark "
            'in study.yaml: {path: ..., decimal: ","} or "."'
        )
    number = numbers.pop()
    if not (math.isfinite(number) and 0 <= number < LARGEST):
        return f"must be from 0 to {LARGEST:.0e}"
    return "is not a whole number" if whole and not number.is_integer() else number
