import subprocess
import sys

from judge_pipeline_tests.harness import ROOT

MODULE = "judge_pipeline.warehouse.reference"


def test_the_page_of_tables_is_current():
    printed = subprocess.check_output([sys.executable, "-m", MODULE])
    remedy = f"run: python -m {MODULE} > docs/tables.md"
    assert (ROOT / "docs/tables.md").read_bytes() == printed, remedy
