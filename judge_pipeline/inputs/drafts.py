"""Files of drafts: the archive, and new drafts to be scored."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd

from judge_pipeline.inputs.layout import Layout, header_key
from judge_pipeline.inputs.lines import finished, objects, recoded, without_repeats
from judge_pipeline.inputs.problems import Problems
from judge_pipeline.inputs.reader import read_lines, stream_lines
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.rubric import fold

COLUMNS = ("row_id", "text", "format", "band", "source", "author", "value", "group", "reference")
FOLDED = ("format", "band", "source")
LAYOUT = Layout(required=("text",), optional=COLUMNS, amounts=("value",))
NUMBERS = {"value": float}


def derived_id(text: str, format_: str | None) -> str:
    """The id of a draft that has none. Frozen splits and labels depend on it never changing."""
    content = unicodedata.normalize("NFC", f"{format_ or ''}\n{text}")
    return "d" + blake2b(content.encode(), digest_size=8).hexdigest()


def with_ids(lines: pd.DataFrame) -> pd.DataFrame:
    """Lines with a derived id wherever they have a text and no id."""
    lacking = (lines["row_id"].isna() & lines["text"].notna()).to_numpy()
    if not lacking.any():
        return lines
    ids = objects(lines["row_id"])
    texts, formats = objects(lines["text"])[lacking], objects(lines["format"])[lacking]
    ids[lacking] = list(map(derived_id, texts, formats))
    return lines.assign(row_id=ids)


def read_archive(
    folder: Path, files: Sequence[DataFile], strata: Sequence[str], problems: Problems
) -> pd.DataFrame:
    """One row per draft, in file order, with a column for each of `strata`."""
    standard = {header_key(name): name for name in COLUMNS}
    column_of = {name: standard.get(header_key(name), name) for name in strata}
    needed = [name for name in column_of.values() if name not in ("band", "format")]
    layout = replace(LAYOUT, required=("text", *needed))
    lines = read_lines(folder, files, layout, problems)
    folded = [name for name in needed if name not in ("row_id", "text", "value")]
    lines = _drafts(lines, [*FOLDED, *folded], problems)
    lines = without_repeats(lines, ["row_id"], layout.names, problems)
    for name, column in column_of.items():
        lines = lines if name == column else lines.assign(**{name: lines[column]})
    return finished(lines, [*dict.fromkeys([*COLUMNS, *strata])], NUMBERS)


def columns_of(path: Path, archive: Sequence[DataFile]) -> dict[str, str]:
    """The `columns` of the first archive file that this file is laid out like, if any."""
    for columns in filter(None, (file.columns for file in archive)):
        problems = Problems()
        mapped = {ours: theirs for ours, theirs in columns.items() if ours in COLUMNS}
        next(stream_lines(Path(), DataFile(path=str(path), columns=mapped), LAYOUT, problems, 1), 0)
        if not problems.unread:
            return mapped
    return {}


def read_drafts(
    path: Path, columns: Mapping[str, str] | None = None, batch_rows: int = 10_000
) -> Iterator[pd.DataFrame]:
    """The archive's columns for every draft in a file, repeats too, in batches.

    At the first problem the batches stop, and the rest is read only to raise BadInputError with
    all of them. To know that a file is sound before spending on it, run through it once.
    """
    problems = Problems()
    file = DataFile(path=str(path), columns=dict(columns or {}))
    for lines in stream_lines(Path(), file, LAYOUT, problems, batch_rows):
        drafts = finished(_drafts(lines, FOLDED, problems), COLUMNS, NUMBERS)
        for start in range(0, 0 if problems.messages else len(drafts), batch_rows):
            yield drafts.iloc[start : start + batch_rows].reset_index(drop=True)
    problems.raise_any()


def _drafts(lines: pd.DataFrame, folded: Sequence[str], problems: Problems) -> pd.DataFrame:
    problems.flag(lines, lines["text"].isna(), lambda _: "text is empty")
    for name in folded:
        lines[name] = recoded(lines[name], fold)
    lines["value"] = np.nan_to_num(lines["value"], nan=1, posinf=1)
    return with_ids(lines)
