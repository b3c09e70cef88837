"""The columns that a kind of file has, and how they are found in a user's header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from judge_pipeline.study.rubric import fold

HEADER_WITHIN = 50
MOST_CHOICES_SHOWN = 20
# The names that Label Studio and Google Ads give to ours.
ALIASES = {"rater": "annotator", "impressions": "impr"}


class FileError(Exception):
    """A fault that ends the reading of one file."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(cause)
        self.row = row


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """A column's name as it is compared: `Row ID` is `row_id`."""
    return re.sub(r"[\s_.-]+", "", fold(name))


def choices(written: str, valid: Sequence[str]) -> str:
    """What the user might have meant by `written`."""
    keys = {header_key(name): name for name in valid}
    near = get_close_matches(header_key(written), keys, 1)
    shown = ", ".join(name[:40] for name in valid[:MOST_CHOICES_SHOWN])
    more = ", ..." if len(valid) > MOST_CHOICES_SHOWN else ""
    return f"{shown}{more}" + (f"; did you mean {keys[near[0]]!r}?" if near else "")


@dataclass(frozen=True)
class Layout:
    """What one kind of file holds.

    `wide` names criteria that may each have a column, in place of `criterion` and `label`.
    `counts` and `amounts` name the columns that hold whole and decimal numbers.
    """

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    wide: tuple[str, ...] = ()
    counts: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.required + self.optional))


@dataclass(frozen=True)
class Wanted:
    """A layout, under the names that one file gives to its columns."""

    layout: Layout
    theirs: Mapping[str, str]

    def __post_init__(self) -> None:
        ours = self.layout.names + self.layout.wide
        for name in self.theirs:
            if name not in ours:
                raise FileError(f"`columns` maps {name!r}, which is none of {choices(name, ours)}")

    def likeness(self, cells: Sequence[str]) -> int:
        """How many of the wanted columns a row names. The header is the row that names most."""
        return len(self._places(cells))

    def wants(self, name: str, sample: object) -> bool:
        """Whether a column, one of whose cells is `sample`, is to be read."""
        return bool(self._places([name]))

    def fits(self, rows: Sequence[Sequence[str]]) -> bool:
        """Whether a sheet that opens with `rows` has every column that is needed."""
        try:
            self.locate(rows[self.header_among(rows)], None)
        except FileError:
            return False
        return True

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """Which of a file's first rows is its header; the fullest, if none names a column."""
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
        if not any(filled):
            raise FileError(f"is empty; it needs the header {', '.join(self.layout.required)}")
        ranks = list(zip(map(self.likeness, rows), filled, strict=True))
        likeness, width = max(ranks)
        place = ranks.index((likeness, width))
        # One cell in the midst of a table, such as the ad type `text`, does not make a header.
        while likeness == 1 and place and filled[place - 1] >= width > 1:
            place -= 1
        return place

    def locate(self, header: Sequence[str], row: int | None) -> dict[str, int]:
        """Where each of our columns stands in `header`."""
        places = self._places(header)
        is_wide = "criterion" not in places and any(name in places for name in self.layout.wide)
        if not is_wide:
            places = {name: at for name, at in places.items() if name in self.layout.names}
        excused = ("criterion", "label", "rater") if is_wide else ()
        needed = [name for name in self.layout.required if name not in excused] + [*self.theirs]
        if is_wide:
            needed += self._misspelt_criteria(header, places)
        if missing := [name for name in dict.fromkeys(needed) if name not in places]:
            raise FileError(self._lacks(missing, header), row)
        for first, *others in places.values():
            if others:
                raise FileError(f"has two columns named {header[first].strip()!r}", row)
        return {name: at[0] for name, at in places.items()}

    def _places(self, header: Sequence[str]) -> dict[str, list[int]]:
        at: dict[str, list[int]] = {}
        for place, cell in enumerate(header):
            at.setdefault(header_key(cell[:200]), []).append(place)
        mapped = {name: at.get(header_key(theirs)) for name, theirs in self.theirs.items()}
        taken = set(map(header_key, self.theirs.values()))
        plain = {
            name: at.get(header_key(name)) or at.get(ALIASES.get(name, header_key(name)))
            for name in self.layout.names + self.layout.wide
            if name in self.layout.required or header_key(name) not in taken
        }
        return {name: places for name, places in (plain | mapped).items() if places}

    def _misspelt_criteria(self, header: Sequence[str], places: dict[str, list[int]]) -> list[str]:
        """A sheet may leave a criterion out, but a near miss would lose its labels unseen."""
        used = {place for at in places.values() for place in at}
        spare = [header_key(cell) for place, cell in enumerate(header) if place not in used]
        absent = [name for name in self.layout.wide if name not in places]
        return [name for name in absent if get_close_matches(header_key(name), spare, 1, 0.85)]

    def _lacks(self, missing: list[str], header: Sequence[str]) -> str:
        names = [self.theirs.get(name, name) for name in missing]
        found = choices(names[0], [cell.strip() for cell in header if cell.strip()])
        return (
            f"has no column {' or '.join(map(repr, names))} (it has: {found}). Rename yours, "
            f"or map it in study.yaml: {{path: ..., columns: {{{missing[0]}: YOUR COLUMN}}}}"
        )
