"""The drafts that other files may refer to by id."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from judge_pipeline.inputs.drafts import with_ids
from judge_pipeline.inputs.lines import changed, coded, from_codes, objects, recoded
from judge_pipeline.inputs.problems import Line, Problems, shown
from judge_pipeline.study.rubric import fold

Lookup = Callable[[Collection[str]], pd.DataFrame]
DRAFT = ("row_id", "text", "format", "reference")


@dataclass(frozen=True)
class Catalogue:
    """The archive, then `known` drafts, then `lookup`.

    If the archive could not be read whole, no id is called unknown: that would only bury the cause.
    """

    archive: pd.DataFrame
    is_whole: bool
    known: pd.DataFrame | None = None
    lookup: Lookup | None = None

    def check_ids(self, lines: pd.DataFrame, problems: Problems) -> pd.DataFrame:
        """Reports the lines whose id is no draft's."""
        ids = coded(lines["row_id"]).categories
        ours = self.archive["row_id"].to_numpy()
        places = ids.get_indexer(pd.Index(ours, dtype=object))
        # Sharing the archive's strings frees a copy of every id.
        shared, found = ids.to_numpy(object, copy=True), np.zeros(len(ids), bool)
        shared[places[places >= 0]], found[places[places >= 0]] = ours[places >= 0], True
        if not found.all():
            outside = set(lines["row_id"][lines["row_id"].isin(ids[~found])].unique())
            outside -= set(self._outside(outside)["row_id"])
            self._flag_unknown(lines, lines["row_id"].isin(outside), problems)
        renamed = from_codes(coded(lines["row_id"]).codes, pd.Index(shared, dtype=object), lines)
        return changed(lines, row_id=renamed)

    def complete(self, lines: pd.DataFrame, problems: Problems) -> pd.DataFrame:
        """Lines that give an id or a text, with the rest of their draft filled in."""
        lines = lines.assign(format=recoded(lines["format"], fold))
        lines = lines.assign(**{name: objects(lines[name]) for name in DRAFT})
        nameless = lines["row_id"].isna() & lines["text"].isna()
        problems.flag(lines, nameless, lambda _: "needs a row_id or a text")
        lines = with_ids(self._with_archive_ids(lines[~nameless]))
        ids = set(lines["row_id"])
        drafts = self.archive.loc[self.archive["row_id"].isin(ids), list(DRAFT)]
        drafts = pd.concat([drafts, self._outside(ids - set(drafts["row_id"]))])
        drafts = drafts.drop_duplicates("row_id").set_index("row_id").reindex(lines["row_id"])
        for name in DRAFT[1:]:
            filled = np.where(lines[name].isna(), objects(drafts[name]), lines[name])
            lines = lines.assign(**{name: filled})
        # A variant outside the archive may give its text on one of its lines only.
        lines["text"] = np.where(
            lines["text"].isna(), lines.groupby("row_id")["text"].transform("first"), lines["text"]
        )
        self._flag_unknown(lines, lines["text"].isna(), problems, ", and no text is given")
        return lines[lines["text"].notna()]

    def _with_archive_ids(self, lines: pd.DataFrame) -> pd.DataFrame:
        """A text without an id is the archive's draft of that text, if there is just one."""
        lacking = lines["row_id"].isna().to_numpy()
        if not lacking.any():
            return lines
        same = self.archive[self.archive["text"].isin(set(lines["text"][lacking]))]
        matches: dict[tuple[str, str | None], list[str]] = {}
        for row_id, text, format_ in zip(same["row_id"], same["text"], same["format"], strict=True):
            for key in {(text, format_), (text, None)}:
                matches.setdefault(key, []).append(row_id)
        keys = zip(lines["text"][lacking], lines["format"][lacking], strict=True)
        ids = objects(lines["row_id"])
        ids[lacking] = [m[0] if len(m := matches.get(key, [])) == 1 else None for key in keys]
        return lines.assign(row_id=ids)

    def _outside(self, ids: set[str]) -> pd.DataFrame:
        found = [] if self.known is None else [self.known[self.known["row_id"].isin(ids)]]
        if self.lookup and (rest := ids.difference(*(frame["row_id"] for frame in found))):
            found.append(self.lookup(sorted(rest)))
        frames = [frame.reindex(columns=DRAFT).astype(object) for frame in found if len(frame)]
        return pd.concat(frames) if frames else pd.DataFrame(columns=DRAFT, dtype=object)

    def _flag_unknown(
        self, lines: pd.DataFrame, unknown: pd.Series, problems: Problems, more: str = ""
    ) -> None:
        if not (self.is_whole and unknown.any()):
            return
        ids = self.archive["row_id"].dropna()
        padded = {i.strip("0."): i for i in ids[ids.str.startswith("0") | ids.str.endswith("0")]}

        def cause(line: Line) -> str:
            row_id = line["row_id"]
            meant = padded.get(row_id.strip("0."))
            is_same_number = meant and _as_number(meant) == _as_number(row_id)
            hint = f" (did a spreadsheet change {meant!r}?)" if is_same_number else ""
            return f"row_id {shown(row_id)} is not in the archive{more}{hint}"

        problems.flag(lines, unknown, cause)


def _as_number(text: str) -> float:
    return float(pd.to_numeric(text, errors="coerce"))
