from judge_pipeline.warehouse.reference import reference
from judge_pipeline_tests.harness import ROOT


def test_the_page_of_tables_is_current():
    remedy = "run: python -m judge_pipeline.warehouse.reference > docs/tables.md"
    assert (ROOT / "docs/tables.md").read_text(encoding="utf-8") == reference(), remedy
