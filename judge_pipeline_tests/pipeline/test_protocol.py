"""The rules that keep a verdict honest: frozen splits, wording, thresholds, leaks, the tiebreak."""

import json

import pytest

from judge_pipeline_tests.editors import read_csv
from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.synthetic.make_study import archive_row, write_csv

HELD_OUT = "SELECT row_id, split, text FROM drafts ORDER BY ALL"


def holdout_draft(project):
    query = "SELECT row_id, text FROM drafts WHERE split = 'holdout' ORDER BY length(text) DESC"
    return project.sql(query)[0]


def events(project):
    return [event for (event,) in project.sql("SELECT event FROM decision_log")]


def rewrite(path, change):
    rows = [new for row in read_csv(path) if (new := change(row))]
    write_csv(path, ",".join(rows[0]), (row.values() for row in rows))


def test_new_rows_a_new_seed_and_edits_leave_the_frozen_drafts_alone(validated, endpoint):
    before = validated.sql(HELD_OUT)
    (edited, _, text), (deleted, *_) = before[:2]
    archive = validated.folder / "archive.csv"
    rewrite(archive, lambda row: row | {"text": "Rewritten"} if row["row_id"] == edited else row)
    rewrite(archive, lambda row: row["row_id"] != deleted and row)
    with archive.open("a") as file:
        file.write(",".join(archive_row(9000)) + f"\ncopy,{text.upper()}!,ad,weak,human,\n")
    result = validated.edit({"holdout.seed": 7}).run()
    assert validated.sql(HELD_OUT) == before
    assert not endpoint.calls()
    assert result.says("edited in the archive")
    assert result.says("deleted from the archive")
    added = validated.sql("SELECT row_id, split FROM splits WHERE row_id IN ('h-9000', 'copy')")
    assert added == [("h-9000", "working")]


def test_refreezing_draws_anew_and_is_logged(validated):
    before = validated.sql(HELD_OUT)
    assert validated.edit({"holdout.seed": 7}).run("--refreeze").says("after results were seen")
    assert validated.sql(HELD_OUT) != before
    assert "refrozen" in events(validated)


def test_a_withdrawn_draft_leaves_every_figure_and_is_logged(validated):
    row_id, _ = holdout_draft(validated)
    validated.edit({"holdout.withdrawn": [row_id]}).run()
    assert validated.sql("FROM judgments WHERE row_id = ?", row_id) == []
    assert "withdrawn" in events(validated)


def test_reworded_criterion_needs_relabelling_or_a_logged_same_meaning(validated, endpoint):
    validated.edit({"rubric.clarity.question": "Is it clear?"})
    assert validated.run(status=2).says("--same-meaning clarity")
    assert not endpoint.calls()
    assert validated.do("sheets").says("pilot")
    assert validated.run("--same-meaning", "clarity").says("Selected")
    assert "same_meaning" in events(validated)


def test_a_threshold_changed_after_results_stands_beside_the_verdict(validated):
    result = validated.edit({"rubric.specificity.floor": 0.4}).run()
    assert result.says("Changed after results were seen: specificity.floor from 0.8 to 0.4")
    changed = validated.sql("SELECT name, registered FROM thresholds WHERE changed_after_results")
    assert changed == [("specificity.floor", "0.8")]


def test_a_threshold_changed_before_results_is_not_marked(tmp_path, endpoint):
    project = Project.synthetic(tmp_path, endpoint, ["a=acc96:1"], rows=100)
    project.edit({"data.labels": None, "data.adjudications": None}).run()
    result = project.edit({"data.labels": "labels.csv", "rubric.clarity.floor": 0.5}).run()
    assert not result.says("after results")


def test_a_held_out_draft_in_the_examples_file_is_never_shown(validated, endpoint):
    row_id, text = holdout_draft(validated)
    [(working,)] = validated.sql("SELECT row_id FROM splits WHERE split = 'working' LIMIT 1")
    rows = [(row_id, ""), ("", f"{text.upper()}!!"), (working, "")]
    write_csv(validated.folder / "shots.csv", "row_id,text,clarity", [(*r, "pass") for r in rows])
    result = validated.edit({"prompt.examples": "shots.csv"}).run()
    assert result.says("not shown as examples")
    assert {tuple(request["shown"][:-1]) for request in endpoint.drain()} == {(int(working[2:]),)}


def test_a_held_out_draft_quoted_in_the_prompt_blocks_the_run(validated, endpoint):
    row_id, text = holdout_draft(validated)
    result = validated.edit({"prompt.instructions": f"A good one: {text}."}).run(status=2)
    assert result.says(f"quote the held-out draft {row_id}")
    assert not endpoint.calls()


def test_a_draft_frozen_into_two_splits_blocks_the_run(validated):
    path = validated.folder / "frozen/2027-Q1/splits.json"
    frozen = json.loads(path.read_text())
    frozen["drafts"].append(frozen["drafts"][0] | {"split": "tiebreak"})
    path.write_text(json.dumps(frozen))
    assert validated.run(status=2).says("is in two splits")


def test_every_bad_row_is_named_before_a_call_or_a_freeze(tmp_path, endpoint):
    project = Project.synthetic(tmp_path, endpoint, rows=50).edit({"data.outcomes": "clicks.csv"})
    (tmp_path / "clicks.csv").write_text("campaign,row_id,impressions,clicks\nc,h-1,5,9\n")
    with (tmp_path / "labels.csv").open("a") as file:
        file.write("nobody,r1,clarity,pass\n")
    result = project.run(status=2)
    assert result.says("clicks.csv")
    assert result.says("nobody")
    assert not endpoint.calls()
    assert not (tmp_path / "frozen").exists()


def test_a_partly_labelled_holdout_gives_a_verdict_and_says_what_is_missing(validated, endpoint):
    rows = validated.sql("SELECT row_id FROM drafts WHERE split = 'holdout' LIMIT 10")
    for name in ("labels.csv", "adjudications.csv"):
        rewrite(validated.folder / name, lambda row: (row["row_id"],) not in rows and row)
    assert validated.run().says("10 of 100 on clarity")
    assert validated.sql("SELECT DISTINCT n FROM floors WHERE candidate = 'small'") == [(90,)]


def test_the_tiebreak_is_spent_only_on_the_candidate_that_it_could_promote(tmp_path, endpoint):
    project = Project.synthetic(tmp_path, endpoint, ["dear=acc100:2", "cheap=acc90:1"])
    project.edit({f"rubric.{name}.floor": 0.6 for name in ("clarity", "specificity", "curiosity")})
    project.run()
    assert endpoint.calls() == {"acc100": 300, "acc90": 300}
    [(estimate,)] = project.sql(
        "SELECT estimate FROM floors WHERE candidate = 'cheap' AND criterion = 'clarity'"
    )
    project.edit({"rubric.clarity.floor": round(estimate - 0.02, 3)})
    assert project.do("plan").says("To come: 225 calls")
    project.run()
    assert endpoint.calls() == {"acc90": 225}
    pooled = project.sql("SELECT DISTINCT candidate, n FROM floors ORDER BY 1")
    assert pooled == [("cheap", 175), ("dear", 100)]
    assert "tiebreak_spent" in events(project)


def test_early_stop_makes_the_same_choice_with_half_the_calls(tmp_path, endpoint):
    judges = ["a=acc95:2", "b=acc93-specificity60:1", "c=acc62:0.5"]
    project = Project.synthetic(tmp_path, endpoint, judges, rows=1500)
    result = project.edit({"selection.early_stop": True, "bias.rows": 10}).run()
    made = endpoint.calls()
    assert result.says("Selected: a (cleared)")
    assert result.says("its figures are partial")
    assert project.sql("SELECT DISTINCT candidate FROM probe_judgments") == [("a",)]
    assert project.edit({"rubric.clarity.floor": 0.79}).do("plan").says("To come: 0 calls")
    assert project.edit({"selection.early_stop": False}).run().says("Selected: a (cleared)")
    assert made.total() <= endpoint.calls().total()


def test_a_retired_model_keeps_its_results_and_is_neither_called_nor_chosen(validated, endpoint):
    validated.edit({"candidates.medium.retired": True}).run()
    assert validated.sql("SELECT candidate FROM selection WHERE selected") == [("large",)]
    validated.run("--round", "2027-Q2")
    assert "acc93-flip1" not in endpoint.calls()
    assert validated.sql("SELECT DISTINCT round FROM floors WHERE candidate = 'medium'") == [
        ("2027-Q1",)
    ]


@pytest.mark.parametrize("name, words", [("2026-Q4", "never opened"), ("spring", "not a round")])
def test_a_round_that_cannot_be_opened_is_refused(validated, name, words):
    assert validated.run("--round", name, status=2).says(words)


def test_files_of_a_later_format_are_refused(validated):
    path = validated.folder / "frozen/2027-Q1/published.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 2}))
    assert validated.run(status=2).says("Upgrade")
