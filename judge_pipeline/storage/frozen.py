"""`frozen/`: what was fixed or decided, kept where the user commits it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from judge_pipeline.storage.files import (
    FORMAT_VERSION,
    check_format,
    damaged,
    now,
    read_json,
    write_bytes,
    write_json,
)
from judge_pipeline.storage.parquet import read_table
from judge_pipeline.tables.declaration import Table
from judge_pipeline.tables.evidence import DRAFTS, LESSONS


class Draw(NamedTuple):
    """What opening a round fixes."""

    opened_at: str
    drafts: pd.DataFrame
    lessons: pd.DataFrame
    notes: list[str]


@dataclass(frozen=True)
class Frozen:
    """With `dry`, nothing is written."""

    folder: Path
    dry: bool = False

    def rounds(self) -> list[str]:
        """The opened rounds, oldest first."""
        return sorted(path.parent.name for path in self.folder.glob("????-Q?/splits.json"))

    def read(self, name: str) -> dict[str, Any]:
        return read_json(self.folder / name)

    def write(self, name: str, content: dict[str, Any]) -> None:
        if not self.dry and content != self.read(name):
            write_json(self.folder / name, content)

    def draw(self, round_: str) -> Draw:
        stored = self.read(f"{round_}/splits.json")
        try:
            drafts, lessons = DRAFTS.frame(stored["drafts"]), LESSONS.frame(stored["lessons"])
            return Draw(stored["opened_at"], drafts, lessons, stored["notes"])
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(self.folder / round_ / "splits.json", error) from None

    def held_out(self) -> pd.DataFrame:
        """The held-out drafts of every round, oldest round first."""
        return DRAFTS.stack(self.draw(name).drafts for name in self.rounds())

    def freeze(self, round_: str, draw: Draw) -> None:
        records = {
            "drafts": DRAFTS.to_arrow(draw.drafts).to_pylist(),
            "lessons": LESSONS.to_arrow(draw.lessons).to_pylist(),
        }
        self.write(f"{round_}/splits.json", draw._asdict() | records)

    def published(self, round_: str) -> dict[str, Any]:
        """The round as last published: `published_at`, `study`, `prompt` and `tables`."""
        return self.read(f"{round_}/published.json")

    def published_files(self, round_: str) -> dict[str, Path]:
        files = self.published(round_).get("tables", {})
        return {name: self.folder / round_ / "tables" / file for name, file in files.items()}

    def published_frame(self, round_: str, table: Table) -> pd.DataFrame:
        path = self.published_files(round_).get(table.name)
        return table.from_arrow(read_table(path)) if path else table.frame()

    def holdout_looks(self, up_to: str) -> int:
        """How many prompts have been scored on the holdout, which all rounds share."""
        rounds = [name for name in self.rounds() if name <= up_to]
        return len({version for name in rounds for version in self.read(f"{name}/prompts.json")})

    def entries(self) -> list[dict[str, Any]]:
        """The log of decisions, oldest first."""
        path = self.folder / "log.jsonl"
        lines = path.read_bytes().splitlines() if path.exists() else []
        try:
            entries = [json.loads(line) for line in lines if line.strip()]
        except ValueError as error:
            raise damaged(path, error) from None
        for entry in entries:
            check_format(entry["format_version"], path)
        return entries

    def logged(self, round_: str, *events: str) -> list[dict[str, Any]]:
        return [e for e in self.entries() if e["round"] == round_ and e["event"] in events]

    def log(self, round_: str, event: str, detail: str, **facts: object) -> None:
        if not self.dry:
            entry = {"at": now(), "round": round_, "event": event, "detail": detail, **facts}
            entries = [*self.entries(), entry | {"format_version": FORMAT_VERSION}]
            lines = [json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries]
            write_bytes(self.folder / "log.jsonl", "".join(lines).encode())

    def log_once(self, round_: str, event: str, detail: str) -> None:
        if all(entry["detail"] != detail for entry in self.logged(round_, event)):
            self.log(round_, event, detail)
