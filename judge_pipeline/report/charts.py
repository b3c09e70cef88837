"""The report's charts. Those that are shown side by side share an axis."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from markupsafe import Markup

from judge_pipeline.decision.wording import dollars, percent
from judge_pipeline.report import plots
from judge_pipeline.report.cells import FORMATS, finding, words
from judge_pipeline.report.plots import Interval, Line, ticks
from judge_pipeline.report.results import Results, Row, grouped
from judge_pipeline.tables.protocol import HUMANS

SIGNS = {"good": "✓", "unsure": "?", "bad": "✕"}
MOST_SLICES = 12
LONG_NAME = 16
Panels = Mapping[str, tuple[list[Interval], dict[str, float]]]


class Chart(NamedTuple):
    title: str
    svg: Markup


def agreement(results: Results) -> list[Chart]:
    """One chart per criterion: each candidate against the floor and the raters."""
    panels = {}
    for name, rows in _by_criterion(results, results.rows("scorecard"), "estimate"):
        ends = ("estimate", "bound", "upper_bound")
        marks = [_mark(row["candidate"], row, ends, percent, row["state"]) for row in rows]
        rules = {"floor": rows[0]["floor"], "raters": rows[0]["rater_rater"]}
        panels[name] = marks, {kind: at for kind, at in rules.items() if at is not None}
    return _side_by_side(panels, percent)


def cost(results: Results) -> list[Chart]:
    """Weighted agreement against monthly cost, for the candidates whose cost is known."""
    dots = []
    for row in offers(results):
        if None not in (point := (row["monthly_cost"], row["estimate"])):
            tone, _ = finding(row["state"])
            dots.append(Line(f"{row['candidate']} {SIGNS[tone]}", [point], tone))
    if not dots:
        return []
    costs, shares = zip(*(dot.points[0] for dot in dots), strict=True)
    x = ticks([0, 1, *costs], dollars, most=3)
    y = ticks([min(*shares, 0.9), 1], percent)
    title = "Overall agreement, by monthly cost"
    return [Chart(title, plots.lines(title, dots, x, y, {}))]


def offers(results: Results) -> list[Row]:
    """Each candidate's cost, overall agreement and fate."""
    return [
        results.row("costs", candidate=name)
        | {"estimate": results.row("floors", candidate=name, criterion="all").get("estimate")}
        | results.row("selection", candidate=name)
        for name in results.candidates
    ]


def slices(results: Results) -> list[Chart]:
    """One chart per criterion: the leader on its largest groups of drafts."""
    panels = {}
    exact = parts(results.of_leader("agreement", metric="exact"))
    for name, rows in _by_criterion(results, exact, "low"):
        largest = sorted(rows, key=lambda row: -row["n"])[:MOST_SLICES]
        marks = [
            _mark(words(row["slice"]), row, ("estimate", "low", "high"), percent)
            for row in sorted(largest, key=lambda row: row["slice"])
        ]
        panels[name] = marks, {"floor": results.criteria[name]["floor"]}
    return _side_by_side(panels, percent)


def parts(agreements: list[Row]) -> list[Row]:
    return [row for row in agreements if row["slice"] not in ("all", "weighted")]


def bias(results: Results) -> list[Chart]:
    points = FORMATS["points"]
    marks = [
        _mark(words(row["test"]), row, ("estimate", "low", "high"), points, row["verdict"])
        for row in results.of_leader("bias", criterion="all")
        if row["low"] is not None
    ]
    title = f"Bias of “{results.leader.get('candidate')}”, in points"
    panels = {title: (marks, {"floor": 0.0})} if marks else {}
    return _side_by_side(panels, lambda share: f"{share * 100:zg}")


def outcomes(results: Results) -> list[Chart]:
    """What a higher score multiplies the odds of a click by, for the leader and the raters."""
    ends, write = ("odds_ratio", "low", "high"), FORMATS["number"]
    leader, panels = results.leader.get("candidate"), {}
    for scorer, who in ((leader, f"“{leader}”"), (HUMANS, "the raters")):
        rows = results.rows("outcome_validation", scorer=scorer)
        if marks := [_mark(r["criterion"], r, ends, write) for r in rows if r["high"] is not None]:
            panels[f"As scored by {who}"] = marks, {"floor": 1.0}
    return _side_by_side(panels, "{:g}".format)


def trend(results: Results) -> list[Chart]:
    """One chart per criterion: this round's candidates, in every round that tested them."""
    known = [
        row
        for row in results.every("trend")
        if row["candidate"] in results.candidates and row["estimate"] is not None
    ]
    rounds = sorted({row["round"] for row in known})
    if len(rounds) < 2:
        return []
    named = sorted({0, len(rounds) // 2, len(rounds) - 1})
    x = {float(place): rounds[place] for place in named}
    y = ticks([row[end] for row in known for end in ("estimate", "floor")], percent)
    found = []
    for name, rows in _by_criterion(results, known, "estimate"):
        own = grouped(rows, "candidate")
        series = [_history(results, own[c], rounds) for c in results.candidates if c in own]
        rules = {"floor": results.criteria[name]["floor"]}
        found.append(Chart(name, plots.lines(f"Agreement on {name}", series, x, y, rules)))
    return found


def _history(results: Results, rows: list[Row], rounds: list[str]) -> Line:
    name = rows[-1]["candidate"]
    points = [(rounds.index(row["round"]), row["estimate"]) for row in rows]
    if rows[-1]["verdict"] == "regressed":
        return Line(f"{name} {SIGNS['bad']}", points, "bad")
    return Line(name, points, "plain" if name == results.leader.get("candidate") else "faint")


def _by_criterion(results: Results, rows: list[Row], needs: str) -> Iterator[tuple[str, list[Row]]]:
    groups = grouped([row for row in rows if row[needs] is not None], "criterion")
    return ((name, groups[name]) for name in results.criteria if name in groups)


def _mark(
    label: str, row: Row, columns: tuple[str, ...], write: Callable[[float], str], state: str = ""
) -> Interval:
    estimate, low, high = (row[column] for column in columns)
    tone = finding(state or "plain")[0]
    return Interval(label, estimate, low, high, tone, f"{write(estimate)} {SIGNS.get(tone, '')}")


def _side_by_side(panels: Panels, write: Callable[[float], str]) -> list[Chart]:
    if not panels:
        return []
    ends = [end for marks, _ in panels.values() for mark in marks for end in (mark.low, mark.high)]
    ends += [at for _, rules in panels.values() for at in rules.values()]
    is_narrow = any(len(mark.label) > LONG_NAME for marks, _ in panels.values() for mark in marks)
    x = ticks(ends, write, most=3 if is_narrow else 5)
    return [
        Chart(title, plots.intervals(_spoken(title, marks), marks, x, rules))
        for title, (marks, rules) in panels.items()
    ]


def _spoken(title: str, marks: list[Interval]) -> str:
    return f"{title}: {', '.join(f'{mark.label} {mark.text.strip()}' for mark in marks)}"
