import csv

import pandas as pd
import pytest
from openpyxl import load_workbook

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.drafts import read_drafts
from judge_pipeline.sheets import export
from judge_pipeline.sheets.export import WRITERS, write_table
from judge_pipeline_tests.inputs.studies import rows
from judge_pipeline_tests.sheets.awkward import DRAFTS


@pytest.mark.parametrize("suffix", WRITERS)
def test_batches_come_back_unchanged_from_every_format(tmp_path, suffix):
    batches = [DRAFTS[:3].assign(value=0.25), DRAFTS[:0].assign(value=1.0)]
    batches.append(DRAFTS[3:].assign(reference="Later", value=1200.0))
    write_table(tmp_path / f"out{suffix}", iter(batches))
    read = pd.concat(read_drafts(tmp_path / f"out{suffix}"))
    assert rows(read, *batches[0]) == rows(pd.concat(batches), *batches[0])


@pytest.mark.parametrize("suffix", WRITERS)
def test_no_batches_still_give_a_file(tmp_path, suffix):
    write_table(tmp_path / f"out{suffix}", [])
    assert (tmp_path / f"out{suffix}").exists()


def test_no_cell_is_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", [DRAFTS])
    write_table(tmp_path / "out.xlsx", [DRAFTS])
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        assert not [c for row in csv.reader(file) for c in row if c.startswith(tuple("=+-@"))]
    sheet = load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_an_unknown_suffix_and_too_many_rows_for_xlsx_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "LAST_ROW", 3)
    with pytest.raises(BadInputError, match=r"one of \.csv"):
        write_table(tmp_path / "out.pdf", [DRAFTS])
    with pytest.raises(BadInputError, match="at most 3 rows"):
        write_table(tmp_path / "out.xlsx", [DRAFTS])
