"""`run` and `demo`."""

import shutil
from pathlib import Path
from typing import Any

from judge_pipeline.errors import BadInputError
from judge_pipeline.report.verdict import verdict
from judge_pipeline.study.folder import EXAMPLE, Study
from judge_pipeline.validation import validate

DEMO_MARK = ".demo"


def run(folder: Path, round_name: str | None, **options: Any) -> None:
    study = Study(folder)
    engine, made = validate(study, round_name, **options)
    print(verdict(study, engine.round.name))
    work = f"Made {len(made)} of {len(engine.steps)} tables" if made else "Nothing was out of date"
    print(f"\n{work}.\nReport:    {study.report.resolve()}\nWarehouse: {study.database.resolve()}")


def demo(folder: Path, round_name: str | None) -> None:
    """The copy is the user's to edit, so a second demo runs it as it finds it."""
    if not (folder / DEMO_MARK).exists():
        if folder.is_file() or any(folder.glob("*")):
            raise BadInputError(f"{folder}: already holds other files. Name an empty folder.")
        shutil.copytree(EXAMPLE, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        (folder / DEMO_MARK).touch()
    run(folder, round_name)
