"""An edit costs the calls, and remakes the tables, that it must and no more."""

import shutil

import pytest

from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Computation
from judge_pipeline.study.folder import Study
from judge_pipeline.validation import validate
from judge_pipeline_tests.harness import Project

LARGE, MEDIUM, SMALL = "acc96", "acc93-flip1", "acc93-specificity62"


def remade(project):
    return set(validate(Study(project.folder))[1])


def test_the_default_study_makes_2700_calls_and_selects_medium(tmp_path, endpoint):
    project = Project.synthetic(tmp_path, endpoint, rows=3000)
    assert project.do("plan").says("2,700 calls")
    assert not (tmp_path / "frozen").exists()
    project.run()
    assert endpoint.calls() == {LARGE: 900, MEDIUM: 900, SMALL: 900}
    assert project.sql("SELECT candidate FROM selection WHERE selected") == [("medium",)]
    failed = project.sql("SELECT candidate, criterion FROM floors WHERE state = 'failed'")
    assert failed == [("small", "specificity")]
    assert project.sql("SELECT sum(calls) FROM spend") == [(2700,)]


def test_no_edit_remakes_nothing(validated):
    assert remade(validated) == set()
    assert validated.do("plan").says("Everything is up to date")


@pytest.mark.parametrize(
    "edit", [{"candidates.large.price": {"request": 0.01}}, {"rubric.clarity.floor": 0.7}]
)
def test_a_price_or_threshold_asks_nobody_again(validated, endpoint, edit):
    made = remade(validated.edit(edit))
    assert "selection" in made
    assert not {name for name in made if name.startswith("holdout_runs")}
    assert not endpoint.calls()


def test_an_edited_label_asks_nobody_again(validated, endpoint):
    [(row_id, label)] = validated.sql(
        "SELECT row_id, label FROM gold_labels JOIN drafts USING (row_id) "
        "WHERE split = 'holdout' AND status = 'agreed' AND criterion = 'clarity' LIMIT 1"
    )
    other = "fail" if label == "pass" else "pass"
    with (validated.folder / "adjudications.csv").open("a") as file:
        file.write(f"{row_id},clarity,{other},r3,On reflection.\n")
    made = remade(validated)
    assert "agreement" in made
    assert "judgments" not in made
    assert not endpoint.calls()


def test_a_new_version_asks_that_model_alone(validated, endpoint):
    validated.edit({"candidates.large.version": "2"})
    assert validated.do("plan").says("To come: 300 calls")
    assert "holdout_runs/medium" not in remade(validated)
    assert endpoint.calls() == {LARGE: 300}


def test_a_new_prompt_asks_everyone_and_the_old_one_is_free(validated, endpoint):
    original = "Judge the headline by the rubric."
    made = remade(validated.edit({"prompt.instructions": "Be strict."}))
    assert not made & {"drafts", "splits", "ratings", "gold_labels"}
    assert set(endpoint.calls()) == {LARGE, MEDIUM, SMALL}
    assert validated.edit({"prompt.instructions": original}).run().says("has seen 2 prompts")
    assert not endpoint.calls()
    assert validated.sql("SELECT count(DISTINCT prompt) FROM prompt_results") == [(2,)]


def test_a_renamed_candidate_is_not_paid_for_again(validated, endpoint):
    large = Study(validated.folder).settings.candidates["large"].model_dump(exclude_defaults=True)
    validated.edit({"candidates.large": ..., "candidates.org/large": large}).run()
    assert not endpoint.calls()
    names = validated.sql("SELECT DISTINCT candidate FROM judgments ORDER BY 1")
    assert names == [("medium",), ("org/large",), ("small",)]


def test_a_deleted_warehouse_comes_back_with_no_call_and_no_change_to_frozen(validated, endpoint):
    def frozen():
        files = (path for path in (validated.folder / "frozen").rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}

    validated.run()
    before, floors = frozen(), validated.sql("FROM floors")
    shutil.rmtree(validated.folder / "warehouse")
    validated.run()
    assert not endpoint.calls()
    assert (frozen(), validated.sql("FROM floors")) == (before, floors)
    assert (validated.folder / "warehouse/tables/floors/2027-Q1.parquet").exists()


@pytest.mark.parametrize(
    "edit",
    [
        {"rubric.clarity.floor": 0.9, "rubric.curiosity.essential": True},
        {"rubric.clarity.weight": 5, "rubric.clarity.kind": "subjective"},
        {"rubric.length_ok": {"decision": "Fit.", "max_width": {"default": 50}}},
        {"selection.monthly_rows": 7, "selection.total_floor": 0.9, "selection.human_margin": 0},
        {"selection.kappa_floor": 0.9, "selection.mode": "interactive"},
        {"candidates.large.family": None, "candidates.medium.retired": True},
        {"candidates.small.concurrency": 3, "candidates.large.price": {"request": 0}},
        {"bias.rows": 4, "prompt.runs": 2, "holdout.withdrawn": ["h-1", "h-2", "h-3", "h-4"]},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_tables_that_were_not_remade_would_have_come_out_the_same(validated, edit):
    """Guards the lists of what each step reads."""
    made = remade(validated.edit(edit))
    engine = Engine(Round(Study(validated.folder), dry=True))
    for step in engine.steps.values():
        if isinstance(step, Computation) and step.name not in made:
            stored = engine.partitions.stamp(step.name)
            engine.compute(step)
            assert engine.partitions.stamp(step.name) == stored, step.name
