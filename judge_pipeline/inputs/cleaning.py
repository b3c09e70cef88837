"""From a block as it was saved to our columns: tidy cells, and only the rows that hold data."""

import re
import unicodedata
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from judge_pipeline.inputs.blocks import Block, Notation
from judge_pipeline.inputs.layout import Wanted, header_key
from judge_pipeline.inputs.problems import ROW

NOTHING = pa.scalar(None, pa.string())
UNCODED = "text"  # drafts seldom repeat, so coding them would only cost time and memory
GOOGLE_ADS_BLANK = "--"
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
SPACES = " \t\n\r\xa0\u2009\u202f\u3000"
PROSE = ("text", "padded", "reference", "rationale", "reason")
TOTAL_WORD = r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale?|totaal|合計|総計)"
# A headline may well begin with "Total", so the text column is held to the stricter form.
TOTAL = re.compile(rf"{TOTAL_WORD}(?:\s*[:(].*)?", re.IGNORECASE)
TOTAL_AS_TEXT = re.compile(
    r"(?:grand )?totals?:?|total: (?:account|all but removed .*|filtered .*|campaigns?|ads)", re.I
)
FIGURE = re.compile(r"[\d\W]*")


def our_columns(block: Block, wanted: Wanted) -> pa.Table:
    """The wanted columns that the block has, dictionary-coded, with each line's row number."""
    places = wanted.locate(block.header, block.header_row)
    labels = ("label", *wanted.layout.wide)
    columns = {
        name: _tidied(block.columns[at], name, block.notation, name in labels)
        for name, at in places.items()
    }
    keep = reduce(pc.or_, map(pc.is_valid, columns.values())).to_numpy(False, writable=True)
    if block.header_row:
        keep[_furniture(block, places)] = False
        if "text" in places:  # an ad that leaves this headline slot unused
            keep &= pc.not_equal(
                pc.utf8_ltrim(block.columns[places["text"]], " "), GOOGLE_ADS_BLANK
            ).to_numpy(False)
    table = pa.table(columns | {ROW: block.rows})
    table = table if keep.all() else table.filter(keep)
    if wanted.layout.wide and "criterion" not in places:
        table = _stacked(table, [name for name in wanted.layout.wide if name in places])
    return pa.table(
        {
            name: cells if name in (ROW, UNCODED) else cells.dictionary_encode()
            for name, cells in zip(table.column_names, table.columns, strict=True)
        }
    )


def _tidied(cells: pa.Array, name: str, notation: Notation, is_label: bool) -> pa.Array:
    """Without padding, or the apostrophe that keeps a spreadsheet from running a formula."""
    tidy = pc.utf8_trim(cells, SPACES if name in PROSE else SPACES + INVISIBLE)
    if notation != "typed" and pc.any(pc.starts_with(tidy, "'")).as_py():
        tidy = pc.replace_substring_regex(tidy, r"^'('*[-=+@])", r"\1")
    if name in PROSE:
        tidy = pc.replace_substring(tidy, "\r\n", "\n")
    elif not pc.all(pc.string_is_ascii(tidy), min_count=0).as_py():
        tidy = _one_form(tidy)
    blanks = [""] if is_label else ["", GOOGLE_ADS_BLANK]  # a scale may run from -- to ++
    return pc.if_else(pc.is_in(tidy, pa.array(blanks)), NOTHING, tidy)


def _one_form(names: pa.Array) -> pa.Array:
    """Names that look alike are alike, however their accents and spaces were typed."""
    coded = names.dictionary_encode()
    distinct = (unicodedata.normalize("NFC", name) for name in coded.dictionary.to_pylist())
    return pa.array([name.replace("\xa0", " ") for name in distinct]).take(coded.indices)


def _furniture(block: Block, places: dict[str, int]) -> list[int]:
    """Where total rows and repeats of the header stand."""
    first = next(at for at, name in enumerate(block.header) if name.strip())
    opening = pc.utf8_trim(block.columns[first], SPACES + INVISIBLE)
    suspect = pc.or_(
        pc.match_substring_regex(opening, f"(?i)^{TOTAL_WORD}(?:$|\\s*[:(])"),
        pc.equal(opening, block.header[first].strip()),
    )
    header = [header_key(name) for name in block.header]
    found = []
    for at in np.flatnonzero(suspect.to_numpy(False)).tolist():
        cells = [column[at].as_py().strip() for column in block.columns]
        is_header = len(cells) > first + 1 and list(map(header_key, cells)) == header
        if is_header or _is_total(cells, first, places):
            found.append(at)
    return found


def _is_total(cells: list[str], first: int, places: dict[str, int]) -> bool:
    """A total row has a caption, and neither a draft nor an id beside it."""
    caption, *rest = cells[first:]
    pattern = TOTAL_AS_TEXT if places.get("text") == first else TOTAL
    if beside := [cells[places[n]] for n in ("row_id", "text") if places.get(n, first) != first]:
        return bool(pattern.fullmatch(caption)) and set(beside) <= {"", GOOGLE_ADS_BLANK}
    has_only_figures = any(rest) and all(FIGURE.fullmatch(cell) for cell in rest)
    return has_only_figures and bool(pattern.fullmatch(caption))


def _stacked(table: pa.Table, criteria: list[str]) -> pa.Table:
    """One column per criterion, as one line per filled cell, row by row."""
    shared = table.select([name for name in table.column_names if name not in ("label", *criteria)])
    parts = [
        shared.append_column("criterion", pa.repeat(name, len(table)))
        .append_column("label", table[name])
        .filter(pc.is_valid(table[name]))
        for name in criteria
    ]
    return pa.concat_tables(parts).sort_by(ROW)
