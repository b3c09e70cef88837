"""Which columns of a sheet that was not made for us hold the drafts."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow.compute as pc

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.blocks import Block
from judge_pipeline.inputs.layout import FileError, Layout, Wanted, header_key
from judge_pipeline.inputs.problems import where
from judge_pipeline.inputs.reader import blocks_of
from judge_pipeline.study.fields import DataFile

# Likeliest first.
USUAL_NAMES = {
    "text": (
        *("text", "headline", "headline 1", "subject line", "subject", "email subject", "copy"),
        *("ad copy", "ad text", "draft", "teaser", "title", "primary text", "message", "content"),
    ),
    "row_id": ("row_id", "id", "ad id", "draft id", "headline id", "email id", "post id", "uuid"),
    "format": ("format", "channel", "ad type", "type", "placement", "medium"),
}


class _Anything(Wanted):
    """Finds the header by the usual names, and takes every column."""

    def wants(self, name: str, sample: object) -> bool:
        return not isinstance(sample, list | dict)

    def locate(self, header: Sequence[str], row: int | None) -> dict[str, int]:
        return {name: at for at, name in enumerate(header) if name.strip()}

    def fits(self, rows: Sequence[Sequence[str]]) -> bool:
        return False  # of several sheets, the one that is most like an archive is taken


def guess_columns(path: Path) -> DataFile:
    """The file with its text, id and format columns mapped: by name, or else the wordiest."""
    file = DataFile(path=str(path))
    names = tuple(name for usual in USUAL_NAMES.values() for name in usual)
    try:
        block = next(blocks_of(path, file, _Anything(Layout(("text",), names), {})), None)
    except FileError as error:
        raise BadInputError(f"{where(str(path), error.row)}: {error}") from None
    if block is None or not block.header:
        raise BadInputError(f"{path}: has no columns")
    header = {header_key(name): name.strip() for name in block.header}
    columns = {}
    for ours, usual in USUAL_NAMES.items():
        if found := [header[key] for key in map(header_key, usual) if key in header]:
            columns[ours] = found[0]
    columns.setdefault("text", _wordiest(block))
    renamed = {o: theirs for o, theirs in columns.items() if header_key(o) != header_key(theirs)}
    return file.model_copy(update={"columns": renamed})


def _wordiest(block: Block) -> str:
    """The column with the most letters in its distinct cells, links apart."""
    letters = {}
    for name, column in zip(block.header, block.columns, strict=True):
        prose = pc.replace_substring_regex(pc.unique(column), r"https?://\S+|\PL", "")
        letters[name.strip()] = pc.sum(pc.binary_length(prose), min_count=0).as_py()
    return max(filter(None, letters), key=letters.__getitem__)
