import pytest

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.data import StudyData
from judge_pipeline.inputs.starter import write_starter
from judge_pipeline.study.load import load_settings
from judge_pipeline_tests.inputs.studies import rows, workbook
from judge_pipeline_tests.shared_data import shared_path


def started(folder, source=None):
    write_starter(folder, source)
    data = StudyData(folder, load_settings(folder))
    data.check()
    return data


def test_the_empty_starter_loads_whatever_the_folder_is_called(tmp_path):
    data = started(tmp_path / "no: #1 $x")
    assert data.settings.name == "no: #1 $x"
    assert data.archive.empty


@pytest.mark.parametrize(
    ("name", "content", "first"),
    [
        ("a.csv", "Sent;ID;Subject line;Channel\nMay;007;Tea, now;Email\n", ("007", "email")),
        ("labels.csv", 'id,Wording,Link\n007,"Tea, now",https://example.com/a\n', ("007", None)),
        ("a.jsonl", '{"id": "007", "Wording": "Tea, now", "tags": [1]}', ("007", None)),
    ],
)
def test_a_sheet_is_copied_in_and_its_columns_are_guessed(tmp_path, name, content, first):
    (tmp_path / name).write_text(content)
    archive = started(tmp_path / "study", tmp_path / name).archive
    assert rows(archive, "row_id", "format", "text") == [(*first, "Tea, now")]


def test_an_id_that_repeats_is_not_taken_for_the_drafts_id(tmp_path):
    table = [["ID", "Headline"], [1, "Tea"], [1, "Pot"]]
    workbook(tmp_path / "a.xlsx", notes=[["Read me"]], copy=table)
    assert list(started(tmp_path / "study", tmp_path / "a.xlsx").archive["text"]) == ["Tea", "Pot"]


def test_a_google_ads_report_becomes_an_archive(tmp_path):
    archive = started(tmp_path, shared_path("samples/google_ads_report.csv")).archive
    assert list(archive["row_id"]) == [f"70000000000{n}" for n in (1, 2, 3)]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "archive.csv").write_text("text\nMine\n")
    assert list(started(tmp_path).archive["text"]) == ["Mine"]
    with pytest.raises(BadInputError, match="is there already"):
        write_starter(tmp_path, None)


def test_an_unreadable_sheet_leaves_nothing_behind(tmp_path):
    (tmp_path / "a.xlsx").write_text("not a workbook")
    with pytest.raises(BadInputError, match="not an xlsx workbook"):
        write_starter(tmp_path / "study", tmp_path / "a.xlsx")
    assert not (tmp_path / "study").exists()
