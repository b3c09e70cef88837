import shutil
import subprocess
import sys

from judge_pipeline.tables.catalogue import PUBLISHED
from judge_pipeline_tests.harness import Project

HOLDER = "import duckdb, sys; db = duckdb.connect(sys.argv[1], True); print(flush=True); input()"


def test_a_run_succeeds_while_another_process_holds_the_database(validated):
    database = validated.folder / "warehouse/judge.duckdb"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, database], **pipes) as holder:
        assert holder.stdout.readline()
        validated.edit({"rubric.clarity.floor": 0.5}).run()
        holder.communicate(b"\n")
    assert validated.sql("SELECT DISTINCT floor FROM floors WHERE criterion = 'clarity'") == [
        (0.5,)
    ]


def test_every_table_and_column_is_real_and_commented(validated_once):
    tables = validated_once.sql("SELECT table_name FROM duckdb_tables() WHERE comment <> ''")
    assert {name for (name,) in tables} == set(PUBLISHED)
    bare = "FROM duckdb_columns() WHERE list_contains(?, table_name) AND comment IS NULL"
    assert validated_once.sql(bare, list(PUBLISHED)) == []


def test_the_file_has_the_storage_version_that_duckdb_1_reads(validated_once):
    header = (validated_once.folder / "warehouse/judge.duckdb").read_bytes()[8:20]
    assert header == b"DUCK" + (64).to_bytes(8, "little")


def test_a_folder_with_awkward_characters_and_a_stray_log_publishes(validated, tmp_path):
    project = Project(shutil.move(validated.folder, tmp_path / "Q1 [Ann's] round=x*"))
    (project.folder / "warehouse/judge.duckdb.wal").write_bytes(b"left by a BI tool")
    project.edit({"selection.monthly_rows": 10}).run()
    assert project.sql("SELECT round, monthly_rows FROM studies") == [("2027-Q1", 10)]


def test_a_closed_round_is_printed_as_it_was_whatever_the_study_now_says(validated, endpoint):
    before = validated.run().out.split("Notes")[0]
    validated.edit({"candidates.large": ..., "rubric.clarity.floor": 0.3}).run("--round", "2027-Q2")
    endpoint.drain()
    assert validated.run("--round", "2027-Q1").out.split("Notes")[0] == before
    assert not endpoint.calls()
