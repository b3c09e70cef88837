"""Bytes to text."""

import re
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

# What Excel, Notepad and Google Ads write. Short copy cannot tell the other code pages apart.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]
SAMPLE_BYTES = 1 << 18
WHOLE_CHARACTERS = re.compile(rb"(?:..)*.[\0-/]|", re.DOTALL)


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """The file as text with `\\n` line ends. Reading raises UnicodeError where it is not text."""
    if encoding is None:
        best = from_bytes(_sample(path), cp_isolation=ENCODINGS, threshold=100).best()
        encoding = best.encoding if best else "utf_8"
    file = path.open(encoding=encoding)
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def _sample(path: Path) -> bytes:
    """The first stretch that is not plain ASCII, so that a large file need not fit in memory."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(SAMPLE_BYTES), b"")
        block = next((b for b in blocks if not b.isascii() or b"\0" in b), b"")
    whole = WHOLE_CHARACTERS.match(block) if len(block) == SAMPLE_BYTES else None
    return whole[0] if whole else block
