"""The verdict as text, from a round as it was published."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from math import isnan
from typing import Any

import pandas as pd

from judge_pipeline.decision.wording import percent
from judge_pipeline.judging.rules import width
from judge_pipeline.pipeline.checks import nothing_regressed
from judge_pipeline.production.judge_in_use import judge_in_use
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.catalogue import PUBLISHED

LINE = 100
Row = dict[Any, Any]
_fill = partial(textwrap.fill, width=LINE, break_on_hyphens=False, break_long_words=False)
wrap = partial(_fill, initial_indent="  ", subsequent_indent="  ")
bullet = partial(_fill, initial_indent="  - ", subsequent_indent="    ")


class _Published:
    def __init__(self, study: Study, round_name: str) -> None:
        self.frozen, self.round = Frozen(study.frozen), round_name

    def frame(self, name: str) -> pd.DataFrame:
        return self.frozen.published_frame(self.round, PUBLISHED[name])

    def rows(self, name: str, **equal: object) -> list[Row]:
        rows = self.frame(name).to_dict("records")
        return [row for row in rows if all(row[key] == value for key, value in equal.items())]


def verdict(study: Study, round_name: str) -> str:
    tables = _Published(study, round_name)
    if not tables.frozen.published(round_name):
        return f"Round {round_name} was closed before it had any results."
    [about] = tables.rows("studies")
    sections = [
        [f"{about['name']}, round {round_name}", about["notice"] and wrap(about["notice"])],
        _choice(tables),
        _floors(tables, about["monthly_rows"]),
        _uses(tables),
        _titled("Warnings", [*_regressions(tables), *_biases(tables)]),
        _titled("Notes", [*tables.frame("notes")["note"], *_standing(study, tables)]),
    ]
    blocks = ("\n".join(filter(None, section)) for section in sections)
    return "\n\n".join(filter(None, blocks))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = ([c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True)] for row in rows)
    return ["  " + "   ".join(row).rstrip() for row in padded]


def money(amount: float) -> str:
    if pd.isna(amount):
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def _choice(tables: _Published) -> Iterator[str]:
    rows = tables.rows("selection")
    leader = next((row for row in rows if row["selected"] or row["nearest_miss"]), None)
    if leader is None:
        yield "No verdict yet."
        return
    if leader["selected"]:
        yield f"Selected: {leader['candidate']} ({leader['state']})"
    else:
        yield f"No winner. Nearest miss: {leader['candidate']}"
    yield wrap(leader["reason"].removeprefix("No candidate qualifies; this is the nearest miss. "))
    yield from (bullet(f"{row['candidate']}: {row['reason']}") for row in rows if row is not leader)


def _floors(tables: _Published, monthly_rows: int) -> list[str]:
    floors = {(row["candidate"], row["criterion"]): row for row in tables.rows("floors")}
    limits = {name: row["floor"] for (_, name), row in floors.items()}
    if not limits:
        return []
    costs = {row["candidate"]: row for row in tables.rows("costs")}
    lines = [
        ["", *("total" if name == "all" else name for name in limits), "per 1,000", "a month"],
        ["floor", *("" if pd.isna(f) else percent(f) for f in limits.values()), "", ""],
    ]
    for name in dict.fromkeys(candidate for candidate, _ in floors):
        cells = [_against_floor(floors[name, criterion]) for criterion in limits]
        prices = [money(costs[name][key]) for key in ("cost_per_1000", "monthly_cost")]
        lines.append([name, *cells, *prices])
    title = f"Agreement with the gold labels, and cost at {monthly_rows:,} drafts a month"
    return [title, *aligned(lines)]


def _against_floor(row: Row) -> str:
    estimate = "-" if isnan(row["estimate"]) else f"{row['estimate']:.1%}"
    state: str = row["state"] or ""
    return f"{estimate} {state.replace('_', ' ')}"


def _uses(tables: _Published) -> Iterator[str]:
    for chosen in tables.rows("selection", selected=True):
        decisions = tables.rows("criterion_decisions", candidate=chosen["candidate"])
        yield f"What {chosen['candidate']} may be used for"
        for use in ("automate", "advisory", "human"):
            if names := [row["criterion"] for row in decisions if row["use"] == use]:
                yield wrap(f"{use}: {', '.join(names)}")


def _regressions(tables: _Published) -> list[str]:
    return [f"{problem}." for problem in nothing_regressed(tables.frame("regressions"))]


def _biases(tables: _Published) -> Iterator[str]:
    for row in tables.rows("bias", criterion="all", verdict="detected"):
        test = row["test"].replace("_", " ")
        yield f"{row['candidate']}: bias detected on {test} ({row['estimate'] * 100:+.0f} points)."


def _standing(study: Study, tables: _Published) -> Iterator[str]:
    if looks := tables.frozen.holdout_looks(tables.round):
        caution = " Each further one flatters the result: tune with `try`." * (looks > 1)
        yield f"The holdout has seen {looks} prompt{'s' * (looks > 1)}.{caution}"
    if judge := judge_in_use(study):
        yield (
            f"The judge in use is {judge.name}, as validated in {judge.round} with prompt "
            f"{judge.prompt.version}. Only `promote` changes it."
        )


def _titled(title: str, lines: Sequence[str]) -> list[str]:
    return [title, *map(bullet, lines)] if lines else []
