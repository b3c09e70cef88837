"""Atomic writes, digests, and the format version that every stored file carries."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from judge_pipeline.errors import BadInputError

FORMAT_VERSION = 1


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")


def digest(value: object) -> str:
    """A short fingerprint of bytes, or of anything that pydantic can write as JSON."""
    data = value if isinstance(value, bytes) else json.dumps(to_jsonable_python(value)).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@contextmanager
def replacing(path: Path, keep_suffix: bool = False) -> Iterator[Path]:
    """A scratch path that takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.tmp{path.suffix * keep_suffix}")
    try:
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_json(path: Path, content: dict[str, Any]) -> None:
    stamped = to_jsonable_python({"format_version": FORMAT_VERSION, **content}, by_alias=True)
    write_bytes(path, json.dumps(stamped, indent=1, ensure_ascii=False).encode() + b"\n")


def read_json(path: Path) -> dict[str, Any]:
    """What `write_json` stored, or nothing if there is no such file."""
    if not path.exists():
        return {}
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise damaged(path, error) from None
    check_format(content.pop("format_version", FORMAT_VERSION), path)
    return content


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise BadInputError(
            f"{path}: has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade judge-pipeline."
        )


def damaged(path: Path, cause: object) -> BadInputError:
    return BadInputError(f"{path}: is damaged ({cause}). Restore it from version control.")
