"""What the report reads from `judge.duckdb`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from judge_pipeline.warehouse.database import CONFIG, literal

Row = dict[str, Any]
QUERIES = Path(__file__).with_name("queries")


class Results:
    """The latest published round, and the queries that span rounds. Each is run once."""

    def __init__(self, db: duckdb.DuckDBPyConnection) -> None:
        self._db = db
        self._fetched: dict[str, list[Row]] = {}
        self.latest = next(iter(self.every("latest_round")), {})

    def rows(self, table: str, **equal: object) -> list[Row]:
        """A table's rows in the latest published round."""
        name = literal(self.latest.get("round", ""))
        return where(self._fetch(f"FROM {table} WHERE round = {name}"), **equal)

    def row(self, table: str, **equal: object) -> Row:
        """The first of them, or an empty row."""
        return next(iter(self.rows(table, **equal)), {})

    def every(self, table: str, **equal: object) -> list[Row]:
        """A table's rows in every round."""
        return where(self._fetch(f"FROM {table}"), **equal)

    def query(self, name: str) -> list[Row]:
        return self._fetch((QUERIES / f"{name}.sql").read_text(encoding="utf-8"))

    @cached_property
    def study(self) -> Row:
        return self.row("studies")

    @cached_property
    def leader(self) -> Row:
        """The selection's row for the winner, or else for the nearest miss."""
        return self.row("selection", selected=True) or self.row("selection", nearest_miss=True)

    @cached_property
    def in_use(self) -> Row:
        return next(iter(self.every("judge_in_use")), {})

    @cached_property
    def candidates(self) -> list[str]:
        """Those with results, the leader first."""
        return list(grouped(self.rows("scorecard"), "candidate"))

    @cached_property
    def criteria(self) -> dict[str, Row]:
        """The judged criteria, in the rubric's order."""
        rows = sorted(self.rows("criteria"), key=lambda row: row["position"])
        return {
            row["criterion"]: row | {"scale": json.loads(row["scale"])}
            for row in rows
            if row["kind"] != "rule"
        }

    def of_leader(self, table: str, **equal: object) -> list[Row]:
        return self.rows(table, candidate=self.leader.get("candidate"), **equal)

    def _fetch(self, query: str) -> list[Row]:
        if query not in self._fetched:
            result = self._db.execute(query)
            names = [column[0] for column in result.description]
            self._fetched[query] = [dict(zip(names, r, strict=True)) for r in result.fetchall()]
        return self._fetched[query]


@contextmanager
def opened(database: Path) -> Iterator[Results]:
    # Connecting by path would share the instance of any reader that still has the last file open.
    with duckdb.connect(config=CONFIG | {"threads": 1, "temp_directory": ""}) as db:
        db.execute(f"ATTACH {literal(str(database))} AS judge (READ_ONLY); USE judge")
        yield Results(db)


def where(rows: list[Row], **equal: object) -> list[Row]:
    return [row for row in rows if equal.items() <= row.items()]


def grouped(rows: list[Row], column: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups
