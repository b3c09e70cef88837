"""A team's first half year, from an unlabelled archive to the second quarter."""

import shutil

from judge_pipeline_tests import editors
from judge_pipeline_tests.harness import Project

JUDGES = ("large=acc96:2.0", "medium=acc95-flip1-thin5:0.4")
ROUND_TABLES = ("splits", "gold_labels", "judgments", "agreement", "floors", "selection", "costs")


def label_everything(project):
    project.do("sheets", "--raters", "ann", "bo")
    for sheet in project.folder.glob("labels/*.xlsx"):
        editors.rate(sheet, rater=sheet.name.split("-")[0])
    project.do("sheets")
    for sheet in project.folder.glob("adjudications/*.xlsx"):
        editors.settle(sheet)
    assert project.do("sheets").says("no sheet to write")


def first_round(project):
    return {t: project.sql(f"FROM {t} WHERE round = '2027-Q1' ORDER BY ALL") for t in ROUND_TABLES}


def ids(project, split, round_):
    rows = project.sql("SELECT row_id FROM splits WHERE split = ? AND round = ?", split, round_)
    return {row_id for (row_id,) in rows}


def test_from_no_labels_to_the_second_quarter(tmp_path, endpoint):
    project = Project.synthetic(tmp_path / "study", endpoint, JUDGES, rows=1000)
    project.edit({"data.labels": None, "data.adjudications": None})

    assert project.run("--round", "2027-Q1").says("judge-pipeline sheets")
    holdout = ids(project, "holdout", "2027-Q1")
    held_out = {int(row_id[2:]) for row_id in holdout | ids(project, "tiebreak", "2027-Q1")}
    assert len(holdout) == 200
    label_everything(project)
    assert not endpoint.calls()

    assert project.do("try", "--candidate", "medium").says("no earlier try")
    project.edit({"prompt.instructions": "Judge strictly."})
    assert not project.do("try", "--candidate", "medium").says("no earlier try")
    tried = endpoint.drain()
    assert len(tried) == 2 * 60
    assert not held_out & {draft for request in tried for draft in request["shown"]}

    assert project.run().says("Selected: medium (cleared)")
    assert project.sql("SELECT candidate FROM judge_in_use") == [("medium",)]
    assert project.sql("SELECT holdout_looks FROM rounds") == [(1,)]
    before = first_round(project)

    drafts = editors.write_drafts(tmp_path / "new.csv", range(5000, 5400))
    project.do("score", drafts, "--out", tmp_path / "scores.csv")
    scores = editors.read_csv(tmp_path / "scores.csv")
    assert [row["row_id"] for row in scores] == [f"new-{n}" for n in range(5000, 5400)]

    sheet = project.folder / "corrections/week.xlsx"
    project.do("queue", "--out", sheet)
    queued = editors.settle(sheet)
    assert {"audit", "flipped", "thin"} <= {row["queued_for"] for row in queued}
    assert holdout & {row["row_id"] for row in queued}
    endpoint.drain()
    assert project.run().says("Nothing was out of date")
    assert not endpoint.calls()
    rates = project.sql("SELECT low, high FROM pass_rates")
    assert len(rates) == 3
    assert all(low < 0.6 < high for low, high in rates)  # the world passes 60%

    project.edit({"candidates.large.model": "openai/acc96-specificity70"})
    assert project.run("--round", "2027-Q2").says("large regressed on specificity")
    regressed = "SELECT candidate, criterion FROM regressions WHERE verdict = 'regressed'"
    assert project.sql(regressed) == [("large", "specificity")]
    assert first_round(project) == before
    assert ids(project, "holdout", "2027-Q2") == holdout
    assert all(row_id.startswith("new-") for row_id in ids(project, "fresh", "2027-Q2"))

    requests = endpoint.drain()
    examples = {d for request in requests for d in request["shown"] if d not in request["drafts"]}
    judged = {draft for request in requests for draft in request["drafts"]}
    assert 0 < len(examples) <= 12
    assert not examples & (held_out | judged)
    assert ids(project, "challenge", "2027-Q2")
    assert project.sql("SELECT round FROM judge_in_use") == [("2027-Q1",)]

    clone = Project(shutil.copytree(project.folder, tmp_path / "clone"))
    shutil.rmtree(clone.folder / "warehouse")
    clone.run()
    assert not endpoint.calls()
    assert first_round(clone) == before
    assert clone.sql(regressed) == [("large", "specificity")]

    assert project.do("promote").says("validated in 2027-Q2")
    assert project.do("promote", "medium", "--round", "2027-Q1").says("validated in 2027-Q1")
    project.do("score", drafts, "--out", tmp_path / "again.csv")
    assert editors.read_csv(tmp_path / "again.csv") == scores
    assert not endpoint.calls()
