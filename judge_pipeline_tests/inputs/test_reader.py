import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs import delimited, reader, workbook
from judge_pipeline.inputs.drafts import read_drafts
from judge_pipeline_tests.inputs import studies
from judge_pipeline_tests.inputs.studies import problems, rows, study

DRAFTS = [("007", "Café, “quiet” tea", 1.5), ("1.10", 'The "best" one', 1200.0)]
PLAIN = 'row_id,text,value\n007,"Café, “quiet” tea",1.5\n1.10,"The ""best"" one",1200\n'
AS_SAVED = {
    "plain": PLAIN,
    "windows line ends": PLAIN.replace("\n", "\r\n"),
    "mac line ends": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "cp1252": PLAIN.encode("cp1252"),
    "title rows": "Kettle copy\n\n" + PLAIN,
    "blank rows": PLAIN.replace("1.5\n", "1.5\n\n  \n,,\n"),
    "total row": PLAIN + 'Total,,"1,201.5"\n',
    "header again": PLAIN + "row_id,text,value\n",
    "header in words": PLAIN.replace("row_id,text,value", "Row ID , TEXT,Value"),
    "thousands": PLAIN.replace("1200", '"1,200"'),
    "spaces after commas": PLAIN.replace(',"', ', "'),
    "short and long rows": PLAIN.replace("value", "value,notes").replace("1200", "1200,,,"),
    "semicolons": 'sep=;\nrow_id;text;value\n007;Café, “quiet” tea;1,5\n1.10;The "best" one;1.200',
    "tabs": 'row_id\ttext\tvalue\n007\tCafé, “quiet” tea\t1.5\n1.10\tThe "best" one\t1200\n',
}


def drafts(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return pd.concat(read_drafts(path))


def refusal(path, content=None):
    with pytest.raises(BadInputError) as raised:
        drafts(path, content)
    return str(raised.value)


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert rows(drafts(tmp_path / "a.csv", AS_SAVED[form]), "row_id", "text", "value") == DRAFTS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Baë Vönü-Liçrébö", "utf-8"),
        ("类惊客稻", "utf-8"),
        ("Zoë", "cp1252"),
        ("新しい電気ケトルは、とても静かです。", "cp932"),
    ],
)
def test_one_accented_row_far_down_a_file_decides_its_encoding(tmp_path, text, encoding):
    content = "text\n" + "Plain words\n" * 20_000 + text
    assert drafts(tmp_path / "a.csv", content.encode(encoding))["text"].iloc[-1] == text


def test_an_encoding_can_be_named(tmp_path):
    archive = {"path": "archive.csv", "encoding": "cp1250"}
    data = study(tmp_path, {"archive.csv": "text\nkůň".encode("cp1250")}, data={"archive": archive})
    assert list(data.archive["text"]) == ["kůň"]


def test_a_list_of_headlines_keeps_its_commas_quotes_and_totals(tmp_path):
    texts = ["Quiet, quick", '"Best" by far', "Total", "Total: 5 new kettles", "NA", "text"]
    assert list(drafts(tmp_path / "a.csv", "\n".join(["text", *texts]))["text"]) == texts


def test_a_headline_that_opens_with_total_is_not_a_total_row(tmp_path):
    content = "text,value\nTotal: a kettle reborn,3\nSum,1\nTotal,4\n"
    assert list(drafts(tmp_path / "a.csv", content)["text"]) == ["Total: a kettle reborn", "Sum"]


CELL = st.text('ab é,;\t"\n', min_size=1, max_size=8).map(lambda text: f"x{text}x")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(CELL, CELL), min_size=1, max_size=70),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back_wherever_a_stretch_ends(
    tmp_path_factory, table, separator, quoting
):
    content = io.StringIO()
    csv.writer(content, delimiter=separator, quoting=quoting).writerows(
        [("text", "reference"), *table]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "STRETCH_CHARACTERS", 64)
        read = drafts(tmp_path_factory.getbasetemp() / "any.csv", content.getvalue())
    assert rows(read, "text", "reference") == table


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'row_id,text\n1,"Open\n2,Next\n', "row 2: a quotation mark is out of place"),
        ("a.csv", 'row_id,text\n1,"Open\n2,"Next, one"\n', "row 2: a quotation mark"),
        ("a.tsv", 'row_id\ttext\n1\t"Open\n2\tNext\n', "row 2: a quotation mark"),
        ("a.csv", "row_id,text\n1,Fine\n2,Quiet, quick\n", "row 3: has more cells than"),
        ("a.csv", "row_id,txt\n1,a\n", "has no column 'text' (it has: row_id, txt; did you"),
        ("a.csv", "text,Text\na,b\n", "row 1: has two columns named 'text'"),
        ("a.csv", 'Title\n\nrow_id,text\n1,"a\nb"\n\n2,\n', "row 6: text is empty"),
        ("a.csv", "row_id,text\n8.04133E+17,a\n", "row 2: row_id '8.04133E+17' has lost digits"),
        ("a.csv", "text\n#NAME?\n", "row 2: text '#NAME?' is a formula's error"),
        ("a.csv", "text\n" + "a" * 20_001, "is over 20,000 characters long"),
        ("a.csv", "text;value\na;1.234\n", "row 2: value '1.234' could be 1.234 or 1234"),
        ("a.csv", "", "is empty"),
        ("a.xls", "text\na\n", "save it as xlsx or CSV"),
        ("a.xlsx", "text\na\n", "not an xlsx workbook"),
        ("a.parquet", "text\na\n", "not a Parquet file"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "row 3: is not one JSON object per line"),
        ("a.jsonl", '{"text": "a"}\n{"text": ["b"]}\n', "row 2: 'text' holds several values"),
        ("a.jsonl", '{"text": "a", "text": "b"}', "row 1: the key 'text' stands twice"),
        ("a.json", "[1]", "row 1: is not an object"),
        ("a.json", "[" * 100_000, "is nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(tmp_path, name, content, cause):
    message = refusal(tmp_path / name, content)
    assert message.startswith(str(tmp_path / name))
    assert cause in message


def test_limits_on_rows_and_on_unpacked_size_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MOST_ROWS", 2)
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 1000)
    studies.workbook(tmp_path / "a.xlsx", one=[["text"], ["a"]])
    assert "has over 2 rows" in refusal(tmp_path / "a.csv", "text\na\nb\nc\n")
    assert "unpacks to over 1,000 bytes" in refusal(tmp_path / "a.xlsx")


def test_json_numbers_stay_as_written_and_keys_may_vary(tmp_path):
    content = '{"row_id": 1.10, "text": "a"}\n{"Row ID": 123456789012345678, "text": true}\n'
    read = drafts(tmp_path / "a.jsonl", content)
    assert rows(read, "row_id", "text") == [("1.10", "a"), ("123456789012345678", "true")]


def test_a_json_list_is_read(tmp_path):
    content = json.dumps([{"text": "a 😀", "value": 1.234, "extra": {"b": 1}}], indent=2)
    assert rows(drafts(tmp_path / "a.json", content), "text", "value") == [("a 😀", 1.234)]


def test_parquet_types_become_the_text_that_was_meant(tmp_path):
    frame = {"row_id": [123456789012345678, 2], "text": ["a", "b"], "band": [3.0, None]}
    pd.DataFrame(frame | {"tags": [[1], [2]]}).to_parquet(tmp_path / "a.parquet")
    read = drafts(tmp_path / "a.parquet")
    assert rows(read, "row_id", "band") == [("123456789012345678", "3"), ("2", None)]


def test_a_workbook_is_read_as_it_is_shown_from_the_sheet_that_fits(tmp_path):
    table = [["Copy"], [], [None, "Row ID", "Text"], [None, 7, "a"], [None, 1.1, 2.0]]
    book = studies.workbook(tmp_path / "a.xlsx", notes=[["Read me"]], copy=table)
    book["copy"]["B4"].number_format = "000"
    book["copy"]["B5"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert rows(drafts(tmp_path / "a.xlsx"), "row_id", "text") == [("007", "a"), ("1.10", "2")]


def test_a_long_id_that_a_workbook_holds_as_a_number_is_refused(tmp_path):
    studies.workbook(tmp_path / "a.xlsx", one=[["row_id", "text"], [804132943228706816, "a"]])
    assert "has lost digits" in refusal(tmp_path / "a.xlsx")


def test_of_two_fitting_sheets_one_must_be_named(tmp_path):
    studies.workbook(tmp_path / "a.xlsx", old=[["text"], ["a"]], new=[["text"], ["b"]])
    assert "several sheets" in problems(study(tmp_path, data={"archive": "a.xlsx"}))[0]
    data = study(tmp_path, data={"archive": {"path": "a.xlsx", "sheet": "New"}})
    assert list(data.archive["text"]) == ["b"]


def test_a_cell_that_says_text_does_not_make_its_row_the_header(tmp_path):
    content = "headline,kind\nTea,image\nPot,text\nCup,image\n"
    assert "row 1: has no column 'text'" in refusal(tmp_path / "a.csv", content)


def test_a_total_row_has_no_draft_and_a_draft_is_never_a_total_row(tmp_path):
    content = "group,row_id,text,unit\nTotal (brand),1,2027\nTotal: Account, --, --,USD\n"
    assert rows(drafts(tmp_path / "a.csv", content), "group", "text") == [("Total (brand)", "2027")]
