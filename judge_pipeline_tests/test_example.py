import html
import socket

import pandas as pd
import pytest
import yaml

from benchmarks.example import clicks
from judge_pipeline.study.folder import EXAMPLE
from judge_pipeline_tests.harness import Project, command

STUDY = yaml.safe_load((EXAMPLE / "study.yaml").read_text(encoding="utf-8"))
JUDGED = [name for name, criterion in STUDY["rubric"].items() if "question" in criterion]
RECORDED = [name for name, candidate in STUDY["candidates"].items() if "recorded" in candidate]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's folder and what it printed, with every connection and name look-up barred."""
    folder, tried = tmp_path_factory.mktemp("demo"), []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise OSError("no network")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", refuse)
        patch.setattr(socket, "getaddrinfo", refuse)
        result = command("demo", folder)
    assert (result.status, tried) == (0, []), result
    return Project(folder), result


def test_the_demo_scores_every_candidate_offline(demo):
    project, _ = demo
    scored = project.sql(
        "select candidate from judgments where label is not null and criterion = ?", JUDGED[0]
    )
    assert {name for (name,) in scored} == set(STUDY["candidates"])


def test_the_notice_is_printed_and_is_on_the_page(demo):
    project, result = demo
    assert "".join(STUDY["notice"].split()) in "".join(result.out.split())  # however it is wrapped
    page = (project.folder / "warehouse/report.html").read_text(encoding="utf-8")
    assert STUDY["notice"] in html.unescape(page)


@pytest.mark.parametrize("name", RECORDED)
def test_every_recorded_run_covers_the_holdout_that_the_demo_draws(demo, name):
    project, _ = demo
    holdout = project.sql("select row_id from drafts where split = 'holdout'")
    cells = {(row_id, criterion) for (row_id,) in holdout for criterion in JUDGED}
    runs = pd.read_csv(EXAMPLE / STUDY["candidates"][name]["recorded"]).groupby("run_index")
    assert len(holdout) == 120
    assert {frozenset(zip(run.row_id, run.criterion, strict=True)) for _, run in runs} == {
        frozenset(cells)
    }


def test_the_clicks_are_those_that_the_script_simulates():
    pd.testing.assert_frame_equal(pd.read_csv(EXAMPLE / "outcomes.csv"), clicks.simulated_clicks())


def test_the_planted_effect_on_clicks_is_found(demo):
    project, _ = demo
    [(low, high)] = project.sql(
        "select low, high from outcome_validation where scorer = 'humans' and criterion = ?",
        clicks.CRITERION,
    )
    assert 1 < low < clicks.ODDS_RATIO < high
