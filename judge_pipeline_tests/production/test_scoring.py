import shutil

import pytest

from judge_pipeline import operation
from judge_pipeline.production import scoring
from judge_pipeline.study.folder import Study
from judge_pipeline_tests import editors
from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.synthetic import make_study, world

RULE = {"decision": "Fit.", "max_width": {"default": 60}}


@pytest.fixture(scope="module")
def exact_once(tmp_path_factory, running_endpoint):
    judges = ["exact=acc100-thin30:1", "other=acc90:2"]
    project = Project.synthetic(tmp_path_factory.mktemp("exact"), running_endpoint, judges, 750)
    project.edit({"rubric.length_ok": RULE, "prompt.runs": 1, "production.repeat_share": 0}).run()
    return project


@pytest.fixture
def project(exact_once, tmp_path, endpoint):
    return Project(shutil.copytree(exact_once.folder, tmp_path / "study"))


def score(project, numbers, *options, format_="newsletter"):
    drafts = editors.write_drafts(project.folder.parent / "drafts.csv", numbers, format_)
    project.do("score", drafts, "--out", project.folder.parent / "out.csv", *options)
    return editors.read_csv(project.folder.parent / "out.csv")


def test_automated_criteria_and_rules_route_each_draft(project):
    for row in score(project, range(5000, 5060)):
        assert all(row[c] == editors.truth(row["text"], c) for c in world.CRITERIA)
        is_good = world.quality(editors.draft_of(row["text"])) == 1 and len(row["text"]) <= 60
        assert row["route"] == ("on" if is_good else "back")
    assert project.sql("SELECT count(*), count(DISTINCT row_id) FROM scores") == [(240, 60)]


def test_a_criterion_that_is_not_automated_never_decides_alone(project):
    project.edit({"rubric.curiosity.floor": 0.99, "holdout.tiebreak": 0}).run()
    project.do("promote", "exact")
    rows = score(project, range(5000, 5060))
    assert {row["curiosity_use"] for row in rows} == {"advisory"}
    for row in rows:
        fails = "fail" in (row["clarity"], row["specificity"], row["length_ok"])
        assert row["route"] == ("back" if fails else "editor")


def test_a_format_that_was_never_validated_goes_to_an_editor(project):
    rows = score(project, range(5000, 5010), format_="billboard")
    assert {(r["route"], r["clarity_use"], r["validated"]) for r in rows} == {
        ("editor", "unvalidated", "no")
    }


def test_another_candidate_is_marked_unvalidated(project, endpoint):
    rows = score(project, range(5000, 5010), "--candidate", "other")
    assert endpoint.calls() == {"acc90": 10}
    assert {(row["route"], row["clarity_use"]) for row in rows} == {("editor", "unvalidated")}


def test_an_edit_to_the_study_does_not_reach_the_judge_in_use(project, endpoint):
    before = score(project, range(5000, 5020))
    shutil.rmtree(project.folder / "warehouse")
    project.edit({"rubric.clarity": ..., "candidates.exact.model": "openai/acc50"})
    assert score(project, range(5000, 5020)) == before
    assert endpoint.calls() == {"acc100-thin30": 40}


def test_batches_resume_keep_order_and_pay_once_for_a_repeat(project, endpoint, monkeypatch):
    monkeypatch.setattr(scoring, "BATCH_ROWS", 7)
    score(project, range(5000, 5010))
    numbers = [*range(5005, 5025), 5024, 5000]
    assert [row["row_id"] for row in score(project, numbers)] == [f"new-{n}" for n in numbers]
    assert endpoint.calls().total() == 25
    assert project.sql("SELECT count(*) FROM scores") == [(100,)]


def test_a_dry_run_and_a_short_budget_make_no_call(project, endpoint, tmp_path):
    drafts = editors.write_drafts(tmp_path / "drafts.csv", range(5000, 5050))
    assert project.do("score", drafts, "--dry-run").says("50 calls")
    project.edit({"budget.scoring": 0.001})
    assert project.do("score", drafts, "--out", tmp_path / "o.csv", status=1).says("budget.scoring")
    assert not endpoint.calls()
    assert not (tmp_path / "o.csv").exists()


def test_a_classifier_in_use_survives_the_loss_of_its_labels(project):
    project.edit({"candidates": {"ngrams": {"classifier": "ngrams"}}}).run()
    project.do("promote", "ngrams")
    before = score(project, range(5000, 5020))
    shutil.rmtree(project.folder / "warehouse")
    (project.folder / "labels.csv").unlink()
    assert score(project, range(5000, 5020)) == before


def test_the_queue_holds_every_flip_every_thin_essential_pass_and_an_audit(project, tmp_path):
    project.edit({"candidates.exact.model": "openai/acc100-thin30-flip4"})
    project.edit({"production.repeat_share": 1, "production.audit_rows": 5}).run()
    project.do("promote", "exact")
    score(project, range(5000, 5100))
    project.do("queue", "--out", tmp_path / "queue.xlsx")

    def queued(reason):
        query = "SELECT row_id, criterion FROM review_queue WHERE reason = ? ORDER BY ALL"
        return project.sql(query, reason)

    cells = "SELECT row_id, criterion FROM scores WHERE {} ORDER BY ALL"
    thin = "criterion = 'specificity' AND label = 'pass' AND rationale = 'Looks fine.'"
    assert queued("thin") == project.sql(cells.format(thin)) != []
    assert queued("flipped") == project.sql(cells.format("flipped")) != []
    assert len(queued("audit")) == 5 * len(world.CRITERIA)

    editors.settle(tmp_path / "queue.xlsx")
    assert project.do("queue", "--out", tmp_path / "queue.xlsx", status=2).says("would be lost")


def test_a_formula_in_a_draft_stays_text_in_the_scores(project, tmp_path):
    make_study.write_csv(tmp_path / "d.csv", "text", [['=HYPERLINK("x")'], ["'); DROP TABLE x"]])
    project.do("score", tmp_path / "d.csv", "--out", tmp_path / "out.csv")
    assert not editors.read_csv(tmp_path / "out.csv")[0]["text"].startswith("=")
    assert ("'); DROP TABLE x",) in project.sql("SELECT text FROM scores")


def test_drafts_may_use_the_archives_own_column_names(project, tmp_path):
    project.edit({"data.archive": {"path": "archive.csv", "columns": {"text": "Subject"}}})
    for header in ("Subject", "text"):
        make_study.write_csv(tmp_path / "d.csv", header, [[make_study.text(5000)]])
        project.do("score", tmp_path / "d.csv", "--out", tmp_path / "out.csv")
        assert editors.read_csv(tmp_path / "out.csv")[0]["text"] == make_study.text(5000)


def test_a_promotion_does_not_pay_for_the_inbox_again(project, endpoint):
    editors.write_drafts(project.folder / "inbox/a.csv", range(5000, 5010))
    operation.score_inbox(Study(project.folder))
    project.do("promote", "other")
    editors.write_drafts(project.folder / "inbox/a.csv", range(5000, 5013))
    operation.score_inbox(Study(project.folder))
    assert endpoint.calls() == {"acc100-thin30": 10, "acc90": 3}
