"""Simulated editors, who fill in sheets with the synthetic world's labels."""

import csv

import openpyxl

from judge_pipeline_tests.synthetic import make_study, world


def draft_of(text):
    return int(world.CODE.search(text)[1])


def truth(text, criterion):
    return make_study.word(world.passes(draft_of(text), criterion))


def fill_in(path, answers):
    """`answers` takes a row of the sheet and gives the cells to write. Returns the rows."""
    book = openpyxl.load_workbook(path)
    lines = list(book.worksheets[0].iter_rows())
    start = next(n for n, line in enumerate(lines) if "row_id" in [cell.value for cell in line])
    header = [cell.value for cell in lines[start]]
    rows = []
    for line in lines[start + 1 :]:
        rows.append(dict(zip(header, [cell.value for cell in line], strict=True)))
        for column, value in answers(rows[-1]).items():
            line[header.index(column)].value = value
    book.save(path)
    return rows


def rate(path, rater):
    def labels(row):
        return {c: make_study.rating(draft_of(row["text"]), rater, c) for c in world.CRITERIA}

    return fill_in(path, labels)


def settle(path):
    return fill_in(path, lambda row: {"label": truth(row["text"], row["criterion"])})


def write_drafts(path, numbers, format_="newsletter"):
    path.parent.mkdir(exist_ok=True)
    rows = ((f"new-{n}", make_study.text(n), format_) for n in numbers)
    make_study.write_csv(path, "row_id,text,format", rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
