import re

import pytest

from judge_pipeline_tests.harness import ROOT

QUERIES = [
    pytest.param(query, id=f"{page.name}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    for number, query in enumerate(re.findall(r"```sql\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_in_the_docs_finds_something(eventful, query):
    assert eventful.sql(query)
