"""Which files hold a study's data."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Literal

from judge_pipeline.errors import BadInputError
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.settings import Settings

Kind = Literal["archive", "labels", "adjudications", "outcomes", "corrections"]
KINDS: tuple[Kind, ...] = ("archive", "labels", "adjudications", "outcomes", "corrections")
ALWAYS_READ = ("labels", "adjudications", "corrections")
READABLE = (".csv", ".tsv", ".xlsx", ".xlsm", ".parquet", ".jsonl", ".ndjson", ".json")
# Listed too, so that a rater's work in one of these is refused aloud and not passed over.
UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers")


def data_files(folder: Path, settings: Settings, kind: Kind) -> list[DataFile]:
    """The files that the study names for `kind`, then those in the folder of that name."""
    named: tuple[DataFile, ...] = getattr(settings.data, kind)
    if kind not in ALWAYS_READ:
        return expand(folder, named)
    if (folder / kind).is_dir():
        return expand(folder, [*named, DataFile(path=kind)])
    # Git keeps no empty folder, so a clone may lack one that the study names.
    return expand(folder, [file for file in named if folder / file.path != folder / kind])


def expand(folder: Path, files: Iterable[DataFile]) -> list[DataFile]:
    """`files` with each folder replaced by the data files in it, and no file twice.

    A file may be named again with other `columns`. Raises BadInputError for those that are missing.
    """
    files = [file.model_copy(update={"path": file.path.replace("\\", "/")}) for file in files]
    if missing := [file.path for file in files if not (folder / file.path).exists()]:
        raise BadInputError(*(f"{path}: no such file in {folder.resolve()}" for path in missing))
    seen = {(folder / file.path).resolve() for file in files}
    found: dict[object, DataFile] = {}
    for file in files:
        if not (folder / file.path).is_dir():
            key = (folder / file.path).resolve(), file.sheet, frozenset(file.columns.items())
            found.setdefault(key, file)
            continue
        for path in sorted(filter(_is_data, (folder / file.path).iterdir())):
            if path.resolve() not in seen:
                seen.add(path.resolve())
                written = str(PurePosixPath(file.path, path.name))
                found[path] = file.model_copy(update={"path": written})
    return list(found.values())


def _is_data(path: Path) -> bool:
    is_hidden = path.name.startswith((".", "~$"))
    return not is_hidden and path.suffix.lower() in READABLE + UNREADABLE and path.is_file()
