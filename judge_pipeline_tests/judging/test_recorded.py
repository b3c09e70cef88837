"""Recorded judges through the whole pipeline: planted records, and real ones on public data."""

import shutil

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from judge_pipeline_tests.harness import Project
from judge_pipeline_tests.shared_data import shared_path
from judge_pipeline_tests.synthetic import make_study, world


def record(project, name, right, skipped=()):
    rows = (
        (f"h-{n}", 1, c, make_study.word(world.passes(n, c) == right(n, c)), 650, 200)
        for n in range(500)
        for c in world.CRITERIA
        if f"h-{n}" not in skipped
    )
    header = "row_id,run_index,criterion,label,input_tokens,output_tokens"
    make_study.write_csv(project.folder / f"{name}.csv", header, rows)
    return f"{name}.csv"


@pytest.mark.parametrize("cheaper_misses, winner", [(False, "cheap"), (True, "dear")])
def test_the_dearer_judge_wins_only_if_the_cheaper_misses_a_floor(
    validated, cheaper_misses, winner
):
    def cheap(draft, criterion):
        return not (cheaper_misses and criterion == "specificity" and draft % 5 < 2)

    candidates = {
        "dear": {"recorded": record(validated, "dear", lambda *_: True)},
        "cheap": {"recorded": record(validated, "cheap", cheap)},
    }
    candidates["dear"]["price"] = {"input": 2, "output": 3.5}  # 650 * 2 + 200 * 3.5 = 2,000
    candidates["cheap"]["price"] = {"request": 0.0004}
    validated.edit({"candidates": candidates}).run()
    costs = validated.sql("SELECT cost_per_1000, monthly_cost FROM costs ORDER BY 1")
    assert costs == [pytest.approx((0.4, 20)), pytest.approx((2, 100))]
    assert validated.sql("SELECT candidate FROM selection WHERE selected") == [(winner,)]


def test_a_holdout_draft_missing_from_the_records_counts_against_the_judge(validated):
    [(gap,)] = validated.sql("SELECT row_id FROM drafts WHERE split = 'holdout' LIMIT 1")
    file = record(validated, "old", lambda *_: True, skipped=[gap])
    result = validated.edit({"candidates": {"old": {"recorded": file}}}).run()
    assert validated.sql("SELECT row_id FROM run_records WHERE status = 'invalid'") == [(gap,)]
    assert validated.sql("SELECT cost_per_1000 FROM costs") == [(None,)]
    assert result.says("1 of 100 replies were invalid")
    assert validated.do("promote", status=2).says("cannot score new drafts")


def test_review_stars_gives_the_published_alpha_and_scikit_learns_kappa(tmp_path):
    source = shared_path("studies/review-stars")
    shutil.copytree(source, tmp_path / "s", copy_function=shutil.copyfile).chmod(0o755)
    project = Project(tmp_path / "s")
    project.run()
    assert project.sql("SELECT round(alpha, 6) FROM rater_agreement") == [(0.678839,)]
    gold = pd.DataFrame(project.sql("SELECT row_id, label, share FROM gold_labels"))
    said = pd.read_csv(source / "judges/gpt-4o.csv", dtype=str).set_index("row_id")["label"]
    expected = cohen_kappa_score(gold[1], gold[0].map(said), sample_weight=gold[2])
    query = "SELECT estimate FROM agreement WHERE (candidate, slice, metric) = (?, 'all', 'kappa')"
    assert project.sql(query, "gpt-4o") == [(pytest.approx(expected),)]
