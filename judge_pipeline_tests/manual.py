"""The code that the README and the docs show."""

import re
import shlex

from judge_pipeline_tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CLUSTER_PAGE = ROOT / "docs/cluster.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    """Each shell line, as its words."""
    lines = "".join(blocks(page, "(?:sh|bash|console)")).replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]
