"""The report: one page that needs no other file, made from `judge.duckdb` alone."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from judge_pipeline.decision.advice import VOIDED
from judge_pipeline.report import answer, charts, summaries
from judge_pipeline.report.cells import FORMATS, cell, counted
from judge_pipeline.report.columns import COLUMNS
from judge_pipeline.report.confusion import confusions
from judge_pipeline.report.results import grouped, opened, where
from judge_pipeline.report.workload import workload

TEMPLATES = Path(__file__).with_name("templates")


def render(database: Path) -> str:
    style, script = _source("page.css") + _source("charts.css"), _source("page.js")
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    with opened(database) as results:
        page = _environment().get_template("page.html")
        return page.render(
            r=results, load=workload(results), style=style, script=script, policy=policy
        )


def charts_markdown(database: Path) -> str:
    """Agreement and cost, as images that carry their own data and style."""
    with opened(database) as results:
        found = [*charts.agreement(results), *charts.cost(results)]
    if not found:
        return "No judge has been tested yet."
    key = (
        "Agreement with the gold labels: ✓ cleared, ? unsettled, ✕ failed. The solid line is the "
        "floor, and the dotted one is how often two raters agree."
    )
    return "\n\n".join([key, *map(_image, found)])


def _image(chart: charts.Chart) -> str:
    """The title is drawn into the image, where a name cannot be taken for Markdown."""
    width, height = map(int, chart.svg.split('viewBox="0 0 ')[1].split('"')[0].split())
    svg = _environment().get_template("image.html")
    drawn = svg.render(chart=chart, width=width, height=height, style=_source("charts.css"))
    return f"![Chart](data:image/svg+xml;base64,{b64encode(drawn.encode()).decode()})"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Compiling the templates would be a fifth of the time of every report.
        bytecode_cache=FileSystemBytecodeCache(),
        optimized=False,
    )
    environment.filters |= FORMATS | {"cell": cell, "counted": counted}
    environment.filters |= {"where": where, "grouped": grouped}
    environment.globals |= {"answer": answer, "charts": charts, "summaries": summaries}
    environment.globals |= {"confusions": confusions, "COLUMNS": COLUMNS, "VOIDED": VOIDED}
    return environment


def _source(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
