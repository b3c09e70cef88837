"""The probes, through the whole pipeline, against judges with planted biases."""

import pytest

from judge_pipeline_tests.harness import Project

PLANTED = {"first40": "position", "long80": "length", "tag40": "source_label"}
PLANTED |= {"own70": "self_preference"}


@pytest.fixture(scope="module")
def probed(tmp_path_factory, running_endpoint):
    judges = [f"{model}={model}:1" for model in PLANTED] + ["exact=acc100:1"]
    project = Project.synthetic(tmp_path_factory.mktemp("probed"), running_endpoint, judges, 1000)
    project.edit({"bias.rows": 200, "prompt.runs": 1, "data.outcomes": "outcomes.csv"})
    project.edit({"candidates.ngrams": {"classifier": "ngrams"}, "holdout.tiebreak": 0})
    running_endpoint.drain()
    planned = project.do("plan")
    project.run()
    assert planned.says(f"To come: {running_endpoint.calls().total():,} calls")
    return project


def test_each_planted_bias_is_detected_on_its_own_test_and_no_other(probed):
    query = "SELECT candidate, test FROM bias WHERE criterion = 'all' AND verdict = 'detected'"
    assert {row for row in probed.sql(query) if row[0] != "ngrams"} == set(PLANTED.items())


def test_a_source_bias_keeps_an_accurate_judge_from_being_automated(probed):
    query = "SELECT DISTINCT candidate FROM criterion_decisions WHERE use = 'automate' ORDER BY 1"
    assert probed.sql(query) == [("exact",), ("first40",)]


def test_a_classifier_is_not_asked_to_compare(probed):
    [(verdict, note)] = probed.sql(
        "SELECT verdict, note FROM bias WHERE candidate = 'ngrams' AND test = 'position'"
    )
    assert verdict == "not_tested"
    assert "classifier" in note


def test_an_exact_judge_finds_the_planted_lift_in_clicks(probed):
    [(low, high)] = probed.sql(
        "SELECT low, high FROM outcome_validation "
        "WHERE scorer = 'exact' AND criterion = 'specificity'"
    )
    assert 1 < low < 1.3 < high
