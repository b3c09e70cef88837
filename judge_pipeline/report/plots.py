"""Three kinds of plot as inline SVG, each narrow enough for a phone. `charts.css` styles them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from math import ceil, floor, log10
from operator import eq
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pygal
from markupsafe import Markup
from pygal.etree import etree
from pygal.style import Style

WIDTH, ROW_HEIGHT, HEIGHT, DOT = 340, 28, 230, 4.5
LONGEST_LABEL = 17
Point = tuple[float, float]
Ticks = Mapping[float, str]


class Interval(NamedTuple):
    label: str
    estimate: float
    low: float
    high: float
    tone: str
    text: str


class Line(NamedTuple):
    """A line of one point is a dot."""

    label: str
    points: Sequence[Point]
    tone: str


def ticks(values: Iterable[float], write: Callable[[float], str], most: int = 5) -> Ticks:
    """Round numbers that enclose `values` in about `most` steps."""
    low, *_, high = sorted([*values] * 2)
    rough = (high - low or 0.04) / most
    power = 10 ** floor(log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
    first, last = floor(round(low / step, 6)), ceil(round(high / step, 6))
    return {i * step: write(i * step) for i in range(first, max(last, first + 1) + 1)}


def intervals(title: str, rows: Sequence[Interval], x: Ticks, rules: Mapping[str, float]) -> Markup:
    """A dot and its range for each row, with an upright line for each of `rules`."""
    top, bottom = 0.5, 0.5 - len(rows)
    y = {float(-i): label for i, label in enumerate(_shortened([row.label for row in rows]))}
    plot = _Plot(x, y, (bottom, top), height=ROW_HEIGHT * len(rows) + 30, margin_right=62)
    for kind, at in rules.items():
        plot.draw(f"rule {kind}", [(at, bottom), (at, top)], show_dots=False)
    # pygal takes a millisecond for each series, so the rows of one tone share theirs.
    for tone in dict.fromkeys(row.tone for row in rows):
        own = [(row, -i) for i, row in enumerate(rows) if row.tone == tone]
        bars = [end for row, at in own for end in ((row.low, at), (row.high, at), None)]
        plot.draw(f"range {tone}", bars, show_dots=False, allow_interruptions=True)
        plot.draw(f"point {tone}", [(row.estimate, at) for row, at in own], stroke=False)
    plot.write((row.text, (max(x), -i)) for i, row in enumerate(rows))
    return plot.svg("intervals", title)


def lines(
    title: str, series: Sequence[Line], x: Ticks, y: Ticks, rules: Mapping[str, float]
) -> Markup:
    """Each line is named at its last point, with a level line for each of `rules`."""
    names, ends = _shortened([line.label for line in series]), [s.points[-1] for s in series]
    across, up = max(x) - min(x), max(y) - min(y)
    places = _apart(ends, across / 2, up / 14, min(y))
    margin = 20 + 7 * max(map(len, names))
    plot = _Plot(x, y, (min(y), max(y)), height=HEIGHT, margin_right=margin)
    for kind, at in rules.items():
        plot.draw(f"rule {kind}", [(min(x), at), (max(x), at)], show_dots=False)
    for end, place in zip(ends, places, strict=True):
        if end != place:
            plot.draw("tie", [end, (place[0] + across / 22, place[1])], show_dots=False)
    for line in reversed(series):
        plot.draw(f"point {line.tone}", line.points, dots_size=DOT if len(line.points) < 7 else 2)
    plot.write(zip(names, places, strict=True))
    return plot.svg("lines", title)


class _Plot:
    def __init__(self, x: Ticks, y: Ticks, y_range: Point, **size: int) -> None:
        self._kinds: list[str] = []
        self._chart = pygal.XY(
            width=WIDTH,
            margin=4,
            xrange=(min(x), max(x)),
            range=y_range,
            x_labels=[{"value": value, "label": label} for value, label in x.items()],
            y_labels=[{"value": value, "label": label} for value, label in y.items()],
            style=Style(label_font_size=11, value_font_size=0),
            dots_size=DOT,
            print_labels=True,
            show_legend=False,
            truncate_label=-1,
            no_prefix=True,
            css=(),
            js=(),
            **size,
        )

    def draw(self, kind: str, points: Sequence[Any], **options: float) -> None:
        self._kinds.append(kind)
        self._chart.add("", list(points), **options)

    def write(self, texts: Iterable[tuple[str, Point]]) -> None:
        self.draw("words", [{"value": at, "label": text} for text, at in texts], stroke=False)

    def svg(self, kind: str, title: str) -> Markup:
        root = self._chart.render_tree()
        for parent in list(root.iter()):
            parent[:] = [child for child in parent if not _is_interactive(child)]
            if (classes := parent.get("class", "")).startswith("series serie-"):
                parent.set("class", self._kinds[int(classes.split()[1].removeprefix("serie-"))])
        del root.attrib["id"]
        root.attrib.update({"class": f"chart {kind}", "role": "img", "aria-label": title})
        return Markup(etree.tostring(root, encoding="unicode"))


def _is_interactive(node: ElementTree.Element) -> bool:
    """pygal's script, style and tooltips, which the page's security policy would refuse."""
    is_comment = not isinstance(node.tag, str)
    is_tooltip = "tooltip-overlay" in (node.get("class") or "")
    return is_comment or is_tooltip or node.tag in ("defs", "title", "desc")


def _shortened(labels: Sequence[str]) -> list[str]:
    """Of a long label, the stretch where it parts from the others: models' names differ late."""
    short = []
    for label in labels:
        others = (other for other in labels if other != label)
        shared = max((sum(takewhile(bool, map(eq, label, other))) for other in others), default=0)
        start = max(0, min(shared - LONGEST_LABEL // 2, len(label) - LONGEST_LABEL))
        end = start + LONGEST_LABEL
        short.append("…" * (start > 0) + label[start:end] + "…" * (end < len(label)))
    return short


def _apart(ends: Sequence[Point], width: float, height: float, bottom: float) -> list[Point]:
    """A place for a name at each of `ends`, moved up or down enough to be clear of the others."""
    placed: dict[int, Point] = {}
    for i, (x, y) in sorted(enumerate(ends), key=lambda end: -end[1][1]):
        near = (other_y for other_x, other_y in placed.values() if abs(other_x - x) < width)
        placed[i] = x, min([y, *(other_y - height for other_y in near)])
    lift = max(0, bottom - min(y for _, y in placed.values()))
    return [(x, y + lift) for _, (x, y) in sorted(placed.items())]
