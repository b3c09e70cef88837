import pytest
from openpyxl import load_workbook

from judge_pipeline.inputs.data import StudyData
from judge_pipeline.sheets.workbooks import (
    write_adjudication_sheet,
    write_queue_sheet,
    write_rater_sheet,
)
from judge_pipeline_tests.inputs.studies import rows, study
from judge_pipeline_tests.sheets.awkward import DRAFTS, IDS, TEXTS

QUEUE = DRAFTS.assign(
    week="2027-01-04", criterion="clarity", queued_for="audit", judge_label="pass"
).assign(judge_rationale="=1+1")


@pytest.fixture
def data(tmp_path):
    for name in ("labels", "adjudications", "corrections"):
        (tmp_path / name).mkdir()
    return StudyData(tmp_path, study(tmp_path).settings, known=DRAFTS)


def fill(path, **answers):
    book = load_workbook(path)
    for header, *cells in book.active.columns:
        for cell in cells if header.value in answers else ():
            cell.value = answers[header.value]
    book.save(path)


def test_a_filled_rater_sheet_is_read_back(data):
    path = data.folder / "labels" / "sheet.xlsx"
    write_rater_sheet(path, data.settings.criteria, DRAFTS, "ana")
    fill(path, clarity="Pass")
    assert rows(data.labels, "row_id", "rater", "label") == [(i, "ana", "pass") for i in IDS]


def test_a_rater_sheet_is_blind_and_asks_only_what_applies(data):
    path = data.folder / "sheet.xlsx"
    drafts = DRAFTS.assign(band="strong", source="model", split="holdout")
    write_rater_sheet(path, data.settings.criteria, drafts, "ana")
    book = load_workbook(path)
    sheet = book.active
    assert [c.value for c in sheet[1]] == ["row_id", "text", "format", "clarity", "stars", "rater"]
    clarity, stars = sheet.data_validations.dataValidation
    assert ("D8" in clarity, "E7" in stars, "E8" in stars) == (True, True, False)
    assert (sheet["E7"].style, sheet["E8"].style) == ("asked", "skipped")
    assert [c.value for c in book["Scales"][stars.formula1[7:]][0]] == ["1", "2", "3", "NA"]
    assert "Is it clear?" in clarity.prompt
    assert "Jargon." in sheet["D1"].comment.text
    assert (sheet["B2"].data_type, sheet.freeze_panes) == ("s", "C2")


def test_a_filled_adjudication_sheet_is_read_back(data):
    path = data.folder / "adjudications" / "sheet.xlsx"
    disputes = DRAFTS.assign(criterion="stars", labels_given="1, 3")
    write_adjudication_sheet(path, data.settings.criteria, disputes)
    fill(path, label=2, adjudicator="cy", reason="Between.")
    read = rows(data.adjudications, "row_id", "label", "adjudicator", "reason")
    assert read == [(i, "2", "cy", "Between.") for i in IDS]


def test_a_filled_queue_sheet_is_read_back_with_its_texts(data):
    path = data.folder / "corrections" / "eva.xlsx"
    write_queue_sheet(path, data.settings.criteria, QUEUE)
    fill(path, label="fail")
    read = rows(data.corrections, "text", "label", "editor", "week", "queued_for")
    assert read[:5] == [(text, "fail", "eva", "2027-01-04", "audit") for text in TEXTS[:5]]


def test_a_filled_queue_csv_is_read_back_with_its_texts(data):
    path = data.folder / "corrections" / "eva.csv"
    write_queue_sheet(path, data.settings.criteria, QUEUE)
    path.write_bytes(path.read_bytes().replace(b",,,\r\n", b",fail,,\r\n"))
    assert rows(data.corrections, "row_id", "text") == rows(DRAFTS, "row_id", "text")


@pytest.mark.parametrize("size", [0, 7])
def test_sheets_that_nobody_has_filled_give_no_labels(data, size):
    criteria = data.settings.criteria
    write_rater_sheet(data.folder / "labels" / "a.xlsx", criteria, DRAFTS[:size], "ana")
    write_queue_sheet(data.folder / "corrections" / "a.xlsx", criteria, QUEUE[:size])
    assert data.labels.empty
    assert data.corrections.empty
