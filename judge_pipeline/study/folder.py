"""A study on disk, and the names of its rounds."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from judge_pipeline.errors import BadInputError
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.load import load_settings
from judge_pipeline.study.settings import Settings

EXAMPLE = Path(__file__).parents[1] / "example"
STUDY_VARIABLE = "JUDGE_PIPELINE_STUDY"


@dataclass(frozen=True)
class Study:
    """`output` takes all that the pipeline writes, for a study whose own folder is read-only."""

    folder: Path
    output: Path | None = None

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.folder)

    @property
    def frozen(self) -> Path:
        return (self.output or self.folder) / "frozen"

    @property
    def warehouse(self) -> Path:
        return self.output or self.folder / "warehouse"

    @property
    def database(self) -> Path:
        return self.warehouse / "judge.duckdb"

    @property
    def report(self) -> Path:
        return self.warehouse / "report.html"

    @property
    def locks(self) -> Path:
        return self.warehouse / ".locks"

    def located(self, candidate: Candidate) -> Candidate:
        """With its encoder as an absolute path, if that names a folder."""
        folder = (self.folder / candidate.encoder).resolve()
        return candidate.model_copy(update={"encoder": str(folder)} if folder.is_dir() else {})


def quarter_of(day: date) -> str:
    return f"{day.year}-Q{(day.month + 2) // 3}"


def round_name(written: str) -> str:
    if not re.fullmatch(r"\d{4}-Q[1-4]", written.upper()):
        raise BadInputError(f"{written!r} is not a round. Write a quarter, such as 2027-Q1.")
    return written.upper()
