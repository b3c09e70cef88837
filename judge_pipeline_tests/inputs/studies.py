"""Small studies on disk."""

import pytest
import yaml
from openpyxl import Workbook

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.data import StudyData
from judge_pipeline.study.load import load_settings

ARCHIVE = "row_id,text,format\n007,Tea in a minute,ad\n1.10,A quiet kettle,email\n1.1,Steel,ad\n"


def criterion(**changes):
    anchors = {"pass": "Plain.", "borderline": "A pun.", "fail": "Jargon."}
    asked = {"question": "Is it clear?", "decision": "Rewrite.", "kind": "checkable"}
    return asked | {"anchors": anchors, "floor": 0.8} | changes


def study(folder, files=None, **changes):
    """Writes `files` (text or bytes by path) and a study of them, with `changes` to its keys."""
    settings = {
        "name": "kettles",
        "rubric": {
            "clarity": criterion(),
            "stars": criterion(scale=["1", "2", "3", "NA"], formats=["Ad"]),
            "length_ok": {"decision": "Cut.", "max_width": {"default": 30}},
        },
        "candidates": {"cheap": {"classifier": "ngrams"}},
        "selection": {"rationale": "A test."},
    } | changes
    settings["data"] = {"archive": "archive.csv"} | settings.get("data", {})
    files = {"archive.csv": ARCHIVE, "study.yaml": yaml.safe_dump(settings)} | (files or {})
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return StudyData(folder, load_settings(folder))


def workbook(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(path)
    return book


def rows(frame, *names):
    return list(frame[list(names)].itertuples(index=False, name=None))


def problems(data):
    with pytest.raises(BadInputError) as raised:
        data.check()
    return list(raised.value.problems)
