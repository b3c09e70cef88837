"""Bytes to text."""

from pathlib import Path
from typing import TextIO

import chardet

# What Excel, Notepad and Google Ads write. Short copy cannot tell the other code pages apart.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932")
SAMPLE_BYTES = 1 << 16


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """The file as text with `\\n` line ends. Reading raises UnicodeError where it is not text."""
    encoding = encoding or chardet.detect(_sample(path), include_encodings=ENCODINGS)["encoding"]
    return path.open(encoding=encoding or "utf-8")


def _sample(path: Path) -> bytes:
    """The first stretch that is not plain ASCII, since a large file may not fit in memory."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(SAMPLE_BYTES), b"")
        return next((b for b in blocks if not b.isascii() or b"\0" in b), b"") + next(blocks, b"")
