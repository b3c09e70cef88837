import re
from base64 import b64decode
from xml.etree import ElementTree

import duckdb
import pytest

from judge_pipeline.report.page import charts_markdown, render
from judge_pipeline.warehouse.database import build_database
from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.report.studies import (
    NOTICE,
    altered,
    charts,
    database,
    first_screen,
    tables,
    text,
)
from judge_pipeline_tests.synthetic import make_study, world


def written(project):
    return (project.folder / "warehouse/report.html").read_text(encoding="utf-8")


def test_the_first_screen_names_the_winner_and_all_that_could_change_a_mind(eventful):
    screen = first_screen(written(eventful))
    for words in (
        NOTICE,
        "Use “third” to score drafts",
        "judge-pipeline promote STUDY third",
        "The judge in use, medium, falls short",
        "medium got worse on clarity",
        "Changed after results were seen: curiosity.floor from 0.8 to 0.75",
        "2 prompts have been tried",
        "The judge in use is medium (openai/acc95-flip2), as tested in 2027-Q1",
    ):
        assert words in screen


def test_the_limits_are_stated(report):
    limits = text(report.partition('id="limits"')[2])
    for words in ("blind spot", "rare failures", "80 to 85%", "budget, audience, placement"):
        assert words in limits


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, running_endpoint):
    """The pages of a judge of unknown cost, under a floor far above it and one just below."""
    folder = tmp_path_factory.mktemp("recorded")
    project = Project.synthetic(folder, running_endpoint)
    make_study.write_csv(
        folder / "judged.csv",
        "row_id,run_index,criterion,label",
        (
            (f"h-{draft}", 1, name, make_study.word(world.passes(draft, name) != (draft % 12 == 0)))
            for draft in range(500)
            for name in world.CRITERIA
        ),
    )
    judge = {"earlier": {"recorded": "judged.csv"}}
    project.edit({"candidates": judge, "holdout.tiebreak": 0, "rubric.clarity.floor": 0.99}).run()
    pages = {"no winner": written(project)}
    [(reached,)] = project.sql("SELECT estimate FROM floors WHERE criterion = 'clarity'")
    floors = {f"rubric.{name}.floor": 0.6 for name in world.CRITERIA}
    project.edit(floors | {"rubric.clarity.floor": round(reached - 0.02, 2)}).run()
    return pages | {"provisional": written(project)}


def test_a_provisional_winner_of_unknown_cost_is_neither_proven_nor_free(recorded):
    page = recorded["provisional"]
    screen = first_screen(page)
    assert "“earlier” leads, but is not proven yet" in screen
    assert "Cost a month Unknown" in screen
    assert "add its model as a candidate" in screen
    assert "$" not in text(page)
    assert charts(page, "cost") == {}


def test_with_no_winner_nothing_is_allowed_or_saved(recorded):
    screen = first_screen(recorded["no winner"])
    assert "No judge is good enough yet The nearest is “earlier”. Misses the floor" in screen
    assert "Keep editors reviewing every draft" in screen
    assert not re.search("Decides alone|Reviews saved|promote", screen)


def test_without_labels_each_section_names_what_would_supply_it(tmp_path, endpoint):
    project = Project.synthetic(tmp_path, endpoint)
    project.edit({"data.labels": None, "data.adjudications": None}).run()
    page = written(project)
    assert "There is no verdict yet" in first_screen(page)
    assert tables(page)["needs"][0][:3] == ["clarity", "0", "100"]
    for source in ("data.labels", "data.archive", "data.outcomes", "bias.rows"):
        assert f"<code>{source}</code>" in page
    assert "<svg" not in page


def test_with_no_published_round_it_says_what_to_run(tmp_path):
    build_database(tmp_path / "judge.duckdb", {})
    screen = first_screen(render(tmp_path / "judge.duckdb"))
    assert "There is no verdict yet" in screen
    assert "judge-pipeline run" in screen
    assert charts_markdown(tmp_path / "judge.duckdb") == "No judge has been tested yet."


def test_an_unpublished_round_is_mentioned_but_not_shown(eventful, tmp_path):
    opened = "INSERT INTO rounds VALUES ('2027-Q3', '2027-07-01', NULL, 2)"
    screen = first_screen(render(altered(eventful, tmp_path, opened)))
    assert "synthetic · 2027-Q2" in screen
    assert "Round 2027-Q3 has been opened, but has no published results" in screen


def test_figures_that_could_not_be_estimated_leave_the_page_whole(eventful, tmp_path):
    blanks = {
        "floors": "estimate bound upper_bound kappa",
        "agreement": "estimate low high",
        "human_benchmark": "judge_rater rater_rater difference low high",
        "bias": "estimate low high",
        "outcome_validation": "odds_ratio low high lift",
        "costs": "monthly_cost cost_per_1000",
        "spend": "cost",
    }
    updates = [f"UPDATE {t} SET {c} = NULL" for t, names in blanks.items() for c in names.split()]
    page = render(altered(eventful, tmp_path, *updates))
    assert not re.search(r"\b(None|nan)\b", text(page))
    assert {line[-1] for line in tables(page)["spend"]} == {"unknown"}


def test_a_long_history_is_cut_short_and_says_so(eventful, tmp_path):
    page = render(
        altered(
            eventful,
            tmp_path,
            """INSERT INTO judgments SELECT judgments.* REPLACE (candidate || range AS candidate,
                repeat('long ', 1000) AS rationale) FROM judgments, range(8)""",
            """INSERT INTO scores SELECT scores.* REPLACE (
                (week::DATE - 7 * range::INTEGER)::VARCHAR AS week) FROM scores, range(1, 30)""",
        )
    )
    assert page.count("<li data-candidate") == 500
    assert re.search(r"This page holds 500 of the [\d,]+;", page)
    assert len(tables(page)["weeks"]) == 13
    assert len(page.encode()) < 1_000_000


def test_a_reader_of_the_last_publication_does_not_make_the_page_stale(eventful, tmp_path):
    path = altered(eventful, tmp_path)
    with duckdb.connect(path, read_only=True):
        assert "Use “third”" in render(path)
        build_database(path, {})
        assert "There is no verdict yet" in render(path)


def test_dagster_gets_the_main_charts_as_images_that_stand_alone(eventful):
    markdown = charts_markdown(database(eventful))
    images = re.findall(r"!\[Chart\]\(data:image/svg\+xml;base64,(.*?)\)", markdown)
    drawings = [ElementTree.fromstring(b64decode(image)) for image in images]
    titles = [drawing.findtext("{*}text") for drawing in drawings]
    assert titles == ["clarity", "specificity", "curiosity", "Overall agreement, by monthly cost"]
    assert all(d.findtext("{*}style") and d.findall(".//{*}circle") for d in drawings)
