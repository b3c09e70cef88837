import duckdb
import pytest

from judge_pipeline.warehouse.database import SQL_TYPES, build_database
from judge_pipeline.warehouse.views import VIEWS
from judge_pipeline_tests.report.studies import altered


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_has_its_declared_columns_each_with_a_comment(validated_once, view):
    columns = "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ?"
    declared = [(c.name, SQL_TYPES[c.kind], c.comment) for c in view.with_round.columns]
    comment = "SELECT comment FROM duckdb_views() WHERE view_name = ?"
    assert validated_once.sql(columns, view.name) == declared
    assert validated_once.sql(comment, view.name) == [(view.description,)]


def test_the_views_move_to_a_round_only_once_it_is_published(validated_once, tmp_path):
    path = altered(validated_once, tmp_path, "INSERT INTO rounds (round) VALUES ('2027-Q2')")
    with duckdb.connect(path) as db:
        cards = "SELECT round, count(*) FROM scorecard GROUP BY round"
        assert db.execute(cards).fetchall() == [("2027-Q1", 9)]
        db.execute("UPDATE rounds SET published_at = '2027-04-01'")
        assert db.execute(cards).fetchall() == db.execute("FROM disagreements").fetchall() == []
        assert db.execute("SELECT count(*) FROM trend").fetchall() == [(9,)]


def test_a_disagreement_is_a_label_that_no_gold_label_matches(tmp_path):
    path = tmp_path / "judge.duckdb"
    build_database(path, {})
    path.chmod(0o600)
    gold = {"a": ["weak"], "b": ["très bon"], "c": ["weak", "good"]}
    runs = {"a": ["good", "good", "weak"], "b": ["weak", "good", None], "c": ["good", "très bon"]}
    with duckdb.connect(path) as db:
        db.execute("INSERT INTO rounds (round, published_at) VALUES ('Q', '2027-01-01')")
        passing = r'["good", "tr\u00e8s bon"]'
        db.execute("INSERT INTO criteria (round, criterion, passing) SELECT 'Q', 'x', ?", [passing])
        db.execute("INSERT INTO drafts (round, row_id) SELECT 'Q', unnest(['a', 'b', 'c'])")
        db.executemany(
            "INSERT INTO gold_labels (round, criterion, row_id, label) VALUES ('Q', 'x', ?, ?)",
            [(row_id, label) for row_id, labels in gold.items() for label in labels],
        )
        db.executemany(
            "INSERT INTO judgments VALUES ('Q', 'judge', ?, ?, 'x', ?, NULL)",
            [(row_id, *run) for row_id, labels in runs.items() for run in enumerate(labels, 1)],
        )
        query = "SELECT row_id, gold_label, label, kind, runs, of_runs FROM disagreements"
        assert set(db.execute(query).fetchall()) == {
            ("a", "weak", "good", "false_pass", 2, 3),
            ("b", "très bon", "weak", "false_fail", 1, 3),
            ("b", "très bon", "good", "other_label", 1, 3),
            ("b", "très bon", None, "invalid", 1, 3),
            ("c", "good or weak", "très bon", "other_label", 1, 2),
        }
