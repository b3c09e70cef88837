"""A new study folder, empty or built round the user's own sheet."""

import json
import shlex
import shutil
from pathlib import Path
from string import Template

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.drafts import read_archive
from judge_pipeline.inputs.guess import guess_columns
from judge_pipeline.inputs.problems import Problems
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.load import STUDY_FILE

ARCHIVE = "archive.csv"
ARCHIVE_HEADER = "row_id,text,format,band,source,author,value,group,reference\n"
EMPTY_FILES = {
    "labels.csv": "row_id,rater,criterion,label\n",
    "adjudications.csv": "row_id,criterion,label,adjudicator,reason\n",
    ".gitignore": "warehouse/\n",
}


def write_starter(folder: Path, source: Path | None) -> list[str]:
    """Writes a study that loads, and says what to do next. No existing file is changed."""
    if (folder / STUDY_FILE).exists():
        raise BadInputError(f"{folder / STUDY_FILE}: is there already; name a new folder")
    files = dict(EMPTY_FILES)
    archive, found = ARCHIVE, list[str]()
    if source is None:
        files[ARCHIVE] = ARCHIVE_HEADER
    else:
        archive, found = _adopt(source, folder / _name_in_study(source))
    template = Template(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    name = _yaml(folder.resolve().name or "study")
    files[STUDY_FILE] = template.substitute(name=name, archive=archive)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if source and not (folder / _name_in_study(source)).exists():
            shutil.copyfile(source, folder / _name_in_study(source))
        for file, text in files.items():
            if not (folder / file).exists():
                (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInputError(f"{folder}: cannot be written: {error.strerror}") from None
    return [f"Wrote {folder / STUDY_FILE}.", *found, *_next_steps(folder, source is None)]


def _name_in_study(source: Path) -> str:
    return f"archive{source.suffix}" if source.name.lower() in EMPTY_FILES else source.name


def _adopt(source: Path, copy: Path) -> tuple[str, list[str]]:
    """The study's `archive` entry for the user's sheet, and what was found in it."""
    if not source.is_file():
        raise BadInputError(f"{source}: no such file")
    if copy.exists() and not (copy.is_file() and copy.read_bytes() == source.read_bytes()):
        raise BadInputError(f"{copy}: is there already, and differs from {source}")
    file = guess_columns(source)
    drafts, problems = _trial(file)
    if problems and "row_id" in file.columns:
        # An id column that names campaigns, say, and so repeats, is not the drafts' id.
        columns = {ours: theirs for ours, theirs in file.columns.items() if ours != "row_id"}
        if not (trial := _trial(plain := file.model_copy(update={"columns": columns})))[1]:
            file, (drafts, problems) = plain, trial
    entry = file.model_dump(exclude_defaults=True) | {"path": copy.name}
    found = [f"Found {drafts:,} drafts in {copy.name}, which is now the archive."]
    if file.columns:
        guesses = ", ".join(f"{theirs!r} as {ours}" for ours, theirs in file.columns.items())
        found.append(f"Read {guesses}. If that is wrong, change data.archive.")
    if problems:
        found += [f"Mend these in {copy}:", *str(BadInputError(*problems)).splitlines()]
    return _yaml(entry if len(entry) > 1 else copy.name), found


def _trial(file: DataFile) -> tuple[int, list[str]]:
    problems = Problems()
    return len(read_archive(Path(), [file], (), problems)), problems.messages


def _yaml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _next_steps(folder: Path, needs_drafts: bool) -> list[str]:
    study = shlex.quote(str(folder))
    steps = [f"Put your drafts in {folder / ARCHIVE}; only `text` is needed."] * needs_drafts + [
        f"In {STUDY_FILE}, word the rubric, set its floors and add the models to compare.",
        f"judge-pipeline run {study}     freezes the holdout; with no labels it spends nothing",
        f"judge-pipeline sheets {study}  writes the sheets for your raters",
    ]
    return ["Next:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]
