"""Warehouses for the report's tests, and the page's tables and charts as plain data."""

import csv
import html
import re
import shutil
from xml.etree import ElementTree

import duckdb

from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.synthetic import make_study

NOTICE = "Simulated drafts, raters, judges and clicks."
SVG = "{http://www.w3.org/2000/svg}"


def eventful(folder, endpoint):
    """Two rounds. In the second, the judge in use is worse, the prompt new and a floor lowered."""
    judges = ["large=acc97:2.0", "medium=acc95-flip2:0.4"]
    project = Project.synthetic(folder, endpoint, judges)
    project.edit({"notice": NOTICE, "prompt.runs": 2})
    project.run("--round", "2027-Q1")
    _score_and_audit(project)
    make_study.write_csv(
        folder / "outcomes.csv",
        "campaign,row_id,impressions,clicks",
        map(make_study.outcome_row, range(100)),
    )
    third = make_study.candidate("acc95", 1.0, endpoint.url)
    changes = {"candidates.medium.model": "openai/acc95-clarity55-tag90", "candidates.third": third}
    extras = {"bias.rows": 20, "data.outcomes": "outcomes.csv", "holdout.fresh": 0}
    project.edit(changes | extras | {"prompt.instructions": "Be strict."})
    project.run("--round", "2027-Q2")
    project.edit({"rubric.curiosity.floor": 0.75}).run()
    return project


def _score_and_audit(project):
    drafts, queue = project.folder / "new.csv", project.folder / "queue.csv"
    header = "row_id,text,format,band,source,author"
    make_study.write_csv(drafts, header, map(make_study.archive_row, range(5000, 5060)))
    project.do("score", drafts, "--out", project.folder / "scored.csv")
    project.do("queue", "--out", queue)
    with queue.open(encoding="utf-8-sig") as file:
        audits = [row for row in csv.DictReader(file) if row["queued_for"] == "audit"]
    make_study.write_csv(
        project.folder / "corrections.csv",
        "row_id,criterion,label,editor,text",
        ([r["row_id"], r["criterion"], r["judge_label"], "e1", r["text"]] for r in audits),
    )
    project.edit({"data.corrections": "corrections.csv"})


def database(project):
    return project.folder / "warehouse/judge.duckdb"


def altered(project, folder, *statements):
    """A copy of the project's warehouse after `statements`, each SQL or (SQL, parameters)."""
    copy = shutil.copyfile(database(project), folder / "judge.duckdb")
    with duckdb.connect(copy) as db:
        for statement in statements:
            db.execute(*([statement] if isinstance(statement, str) else statement))
    return copy


def text(markup):
    visible = re.sub(r"<(style|script)>.*?</\1>|</?(code|b|i)>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", visible)).split())


def first_screen(page):
    return text(page.partition('<section id="agreement">')[0])


def tables(page):
    """The lines of all the tables of each name, as the text of their cells."""
    found = {}
    for name, body in re.findall(r'<table[^>]* data-name="(\w+)">(.*?)</table>', page, re.S):
        for line in re.findall(r"<tr>(.*?)</tr>", body, re.S)[1:]:
            found.setdefault(name, []).append([*map(text, re.findall(r"<td.*?</td>", line))])
    return found


def charts(page, section):
    part = re.split(r'<section id=|<details class="section"', page.split(f'id="{section}"')[1])[0]
    figures = re.findall(r"<figcaption>(.*?)</figcaption>(<svg.*?</svg>)", part, re.S)
    return {title: Drawing(svg) for title, svg in figures}


class Drawing:
    """Reads values off a chart as a person would: by where marks are against the axes."""

    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)

    def marks(self, kind, tag):
        groups = (g for g in self.root.iter(f"{SVG}g") if kind in g.get("class", "").split())
        return [node for group in groups for node in group.iter(SVG + tag)]

    def points(self, kind):
        """The dots, for `point`; otherwise the ends of the lines of that kind."""
        if kind == "point":
            return [(float(c.get("cx")), float(c.get("cy"))) for c in self.marks(kind, "circle")]
        return [at for path in self.marks(kind, "path") for at in _pairs(path)]

    def ticks(self, axis):
        guides = [g for g in self.marks(axis, "g") if g.get("class") == "guides"]
        return {_pairs(g[0])[0]["xy".index(axis)]: g[1].text for g in guides}

    def label(self, axis, at):
        return min(self.ticks(axis).items(), key=lambda tick: abs(tick[0] - at))[1]

    def value(self, axis, at):
        (a, low), *_, (b, high) = ((p, float(t.strip("$%"))) for p, t in self.ticks(axis).items())
        return low + (at - a) / (b - a) * (high - low)


def _pairs(path):
    return [tuple(map(float, at)) for at in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d"))]
