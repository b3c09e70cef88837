from datetime import UTC, datetime

import dagster as dg
import pytest

from judge_pipeline.orchestration.definitions import build_definitions, definitions
from judge_pipeline.orchestration.validation import ROUNDS
from judge_pipeline.study.folder import Study
from judge_pipeline_tests import editors

APRIL = datetime(2027, 4, 1, 6, tzinfo=UTC)
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("rounds", ["2027-Q1"])
        yield instance


@pytest.fixture
def stored_instance():
    """A tick that asks for a partition needs one on disk, which is slower."""
    with dg.instance_for_test() as instance:
        instance.add_dynamic_partitions("rounds", ["2027-Q1"])
        yield instance


def load(project):
    return build_definitions(Study(project.folder))


def launch(defs, instance, job="validate", partition_key="2027-Q1", only=None, **options):
    return defs.resolve_job_def(job).execute_in_process(
        QUIET,
        instance,
        partition_key,
        raise_on_error=False,
        asset_selection=only and [dg.AssetKey.from_user_string(name) for name in only],
        **options,
    )


def made(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization.metadata for event in events}


def failure(result):
    return result.get_step_failure_events()[0].step_failure_data.user_failure_data.description


def sense(defs, instance, name="study_edits", cursor=None):
    given = {"cursor": cursor, "definitions": defs, "resources": defs.resources}
    given["instance_ref"] = None if instance.is_ephemeral else instance.get_ref()
    with dg.build_sensor_context(instance, **given) as context:
        return defs.resolve_sensor_def(name).evaluate_tick(context)


def tick(defs, instance, name, moment):
    given = {"repository_def": defs.get_repository_def(), "resources": defs.resources}
    with dg.build_schedule_context(instance, moment, **given) as context:
        return defs.resolve_schedule_def(name).evaluate_tick(context).run_requests


def test_the_example_loads_and_every_asset_is_described(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    defs = definitions()
    dg.Definitions.validate_loadable(defs)
    assert all(spec.description for spec in defs.resolve_all_asset_specs())
    assert not list(tmp_path.iterdir())


def test_materialise_all_calls_only_the_changed_model(validated, endpoint, instance):
    defs = load(validated)
    validated.edit({"candidates.large.version": "2"})  # after the definitions were loaded
    result = launch(defs, instance)
    assert result.success
    assert endpoint.calls() == {"acc96": 300}
    metadata = made(result)
    assert metadata["holdout_runs__large"]["recomputed"].value
    assert not metadata["holdout_runs__small"]["recomputed"].value
    assert metadata["splits"]["dagster/row_count"].value == 500
    assert "Selected" in metadata["warehouse"]["verdict"].value
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * 6
    assert validated.run().says("Nothing was out of date")
    assert sense(load(validated), instance).skip_message == "Everything is up to date."


def test_the_report_alone_is_refused_under_an_edited_rubric(validated, instance):
    validated.edit({"rubric.clarity.floor": 0.99})
    result = launch(load(validated), instance, partition_key=None, only=["report"])
    assert "Out of date" in failure(result)


def test_an_edit_changes_the_code_versions_downstream_of_it_and_no_others(validated):
    def versions():
        specs = load(validated).resolve_all_asset_specs()
        return {spec.key.to_user_string(): spec.code_version for spec in specs}

    before = versions()
    validated.edit({"candidates.large.version": "2"})
    changed = {name for name, version in versions().items() if version != before[name]}
    assert {"holdout_runs__large", "selection", "warehouse"} <= changed
    assert not changed & {"holdout_runs__small", "splits", "gold_labels"}


def test_one_candidates_failure_keeps_the_others_results(validated, instance):
    validated.edit({"candidates.large.model": "openai/denied1", "candidates.small.version": "2"})
    result = launch(load(validated), instance, only=["holdout_runs__large", "holdout_runs__small"])
    assert set(made(result)) == {"holdout_runs__small"}
    assert "large" in failure(result)


def test_a_leak_fails_its_blocking_check(validated, instance):
    [(text,)] = validated.sql("SELECT text FROM drafts ORDER BY length(text) DESC LIMIT 1")
    result = launch(
        load(validated.edit({"prompt.instructions": text})), instance, only=["examples"]
    )
    assert [check.passed for check in result.get_asset_check_evaluations()] == [False]
    assert not result.success


def test_a_regression_fails_its_check_and_blocks_nothing(validated, instance):
    validated.edit({"candidates.large.model": "openai/acc96-specificity50"})
    validated.run("--round", "2027-Q2")
    instance.add_dynamic_partitions("rounds", ["2027-Q2"])
    result = launch(load(validated), instance, partition_key="2027-Q2", only=["regressions"])
    assert [check.passed for check in result.get_asset_check_evaluations()] == [False]
    assert result.success


def test_the_sensor_spends_only_with_automation_and_within_the_budget(validated, stored_instance):
    defs = load(validated.edit({"candidates.large.version": "2"}))
    assert "300 calls are due" in sense(defs, stored_instance).skip_message
    validated.edit({"automation": True, "budget.round": 0.01})
    assert "budget.round" in sense(defs, stored_instance).skip_message
    validated.edit({"budget.round": 25})
    launched = sense(defs, stored_instance)
    assert [request.partition_key for request in launched.run_requests] == ["2027-Q1"]
    assert not sense(defs, stored_instance, cursor=launched.cursor).run_requests


def test_a_free_run_from_the_sensor_cannot_spend_after_a_late_edit(
    validated, endpoint, stored_instance
):
    defs = load(validated.edit({"notice": "Simulated."}))
    [request] = sense(defs, stored_instance).run_requests
    validated.edit({"candidates.large.version": "2"})
    result = launch(defs, stored_instance, only=["holdout_runs__large"], tags=request.tags)
    assert "may make none" in failure(result)
    assert not endpoint.calls()


def test_the_schedule_opens_the_quarter_only_with_automation(validated, stored_instance):
    assert not tick(load(validated), stored_instance, "quarterly_round", APRIL)
    defs = load(validated.edit({"automation": True}))
    [request] = tick(defs, stored_instance, "quarterly_round", APRIL)
    assert request.partition_key == "2027-Q2"


def test_the_inbox_is_scored_and_the_week_gets_its_queue(validated, instance):
    editors.write_drafts(validated.folder / "inbox/a.csv", range(5000, 5030))
    assert not sense(load(validated), instance, "inbox_arrivals").run_requests
    defs = load(validated.edit({"automation": True}))
    assert sense(defs, instance, "inbox_arrivals").run_requests
    assert launch(defs, instance, "score_inbox", partition_key=None).success
    [(week, rows)] = validated.sql("SELECT week, count(DISTINCT row_id) FROM scores GROUP BY 1")
    assert rows == 30
    assert launch(defs, instance, "build_queue", week).success
    assert validated.sql("SELECT count(*) FROM review_queue WHERE reason = 'audit'") == [(60,)]
    [request] = tick(defs, instance, "weekly_queue", datetime.now(UTC))
    assert request.partition_key < week


def test_your_own_asset_gets_a_candidates_table_as_a_frame(validated, instance):
    defs = load(validated)
    upstream = dg.AssetSpec("holdout_runs__large", partitions_def=ROUNDS)

    @dg.asset(partitions_def=ROUNDS)
    def answered(holdout_runs__large):
        return dg.MaterializeResult(metadata={"drafts": holdout_runs__large["row_id"].nunique()})

    options = {"resources": defs.resources, "instance": instance, "run_config": QUIET}
    result = dg.materialize([answered, upstream], partition_key="2027-Q1", **options)
    assert made(result)["answered"]["drafts"].value == 100
