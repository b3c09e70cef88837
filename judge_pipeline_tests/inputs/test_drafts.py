import pandas as pd
import pytest

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.drafts import COLUMNS, read_drafts
from judge_pipeline_tests.inputs.studies import problems, rows, study


def test_every_column_is_there_with_its_default(tmp_path):
    archive = study(tmp_path, {"archive.csv": "row_id,text\na,Tea\n"}).archive
    assert archive.to_dict("records") == [
        dict.fromkeys(COLUMNS) | {"row_id": "a", "text": "Tea", "value": 1.0}
    ]


def test_derived_ids_follow_text_and_format_and_not_the_place_in_the_file(tmp_path):
    first = study(tmp_path, {"archive.csv": "text,format\nTea,Ad\nTea,seo\nTea,ad\n"}).archive
    second = study(tmp_path, {"archive.csv": "format,text\nSEO,Tea\nad, Tea\n"}).archive
    assert rows(first, "text", "format") == [("Tea", "ad"), ("Tea", "seo")]
    assert list(first["row_id"]) == list(second["row_id"])[::-1]
    assert first["row_id"][0] == "d6ac6d0ad8d7c06ec"  # printf 'ad\nTea' | b2sum -l 64


def test_an_id_with_two_contents_names_both_rows(tmp_path):
    data = study(tmp_path, {"archive.csv": "row_id,text\na,Tea\nb,Pot\na,Tea\nb,Cup\n"})
    assert problems(data) == [
        "archive.csv, row 5: row_id 'b' has text 'Cup' here, but 'Pot' in archive.csv, row 3"
    ]


def test_strata_are_kept_folded_and_must_exist_except_band_and_format(tmp_path):
    files = {"archive.csv": "text,Market\nTea,UK\n"}
    archive = study(tmp_path, files, holdout={"strata": ["market", "band", "Format"]}).archive
    assert rows(archive, "market", "band", "Format") == [("uk", None, None)]
    data = study(tmp_path, files, holdout={"strata": ["region"]})
    assert "has no column 'region'" in problems(data)[0]


def test_a_file_may_be_named_again_for_another_column(tmp_path):
    report = "Ad\tOne\tTwo\n1\tTea\t --\n2\tPot\tCup\n"
    files = [{"path": "r.csv", "columns": {"text": c, "group": "Ad"}} for c in ("One", "Two")]
    archive = study(tmp_path, {"r.csv": report}, data={"archive": files}).archive
    assert rows(archive, "text", "group") == [("Tea", "1"), ("Pot", "2"), ("Cup", "2")]


def test_a_mapping_of_a_column_that_we_do_not_have_is_refused(tmp_path):
    data = study(tmp_path, data={"archive": {"path": "archive.csv", "columns": {"txt": "text"}}})
    assert "did you mean 'text'?" in problems(data)[0]


def test_new_drafts_come_in_batches_with_repeats_kept(tmp_path):
    (tmp_path / "new.csv").write_text("Subject\n" + "Tea\n" * 5)
    batches = list(read_drafts(tmp_path / "new.csv", {"text": "Subject"}, batch_rows=2))
    assert [list(batch.index) for batch in batches] == [[0, 1], [0, 1], [0]]
    assert pd.concat(batches)["row_id"].nunique() == 1


def test_a_missing_file_of_drafts_is_bad_input(tmp_path):
    with pytest.raises(BadInputError, match=r"new\.csv: cannot be read: No such file"):
        list(read_drafts(tmp_path / "new.csv"))
