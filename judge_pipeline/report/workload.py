"""What the selected judge would do to a month's drafts, estimated from the holdout."""

from typing import NamedTuple

import numpy as np

from judge_pipeline.report.results import Results, Row
from judge_pipeline.stats.estimate import Estimate
from judge_pipeline.stats.shares import share

MEANINGS = {
    "Reviews saved": "The judge sends them back, or passes them on every criterion, alone.",
    "Bad drafts let through": "It passes them on all that it decides, but the raters would not.",
    "Good drafts sent back": "It sends them back, but the raters would have passed them.",
}


class Workload(NamedTuple):
    """Drafts a month, each with its 95% interval, and the holdout drafts that they rest on."""

    saved: Estimate
    bad_passed: Estimate
    good_returned: Estimate
    n: int

    def rows(self) -> list[Row]:
        return [
            {"name": name, "meaning": meaning, **figure._asdict()}
            for (name, meaning), figure in zip(MEANINGS.items(), self[:3], strict=True)
        ]


def workload(results: Results) -> Workload | None:
    """None unless a judge is selected and may decide some criterion alone."""
    if not results.rows("scorecard", selected=True, use="automate"):
        return None
    drafts = results.query("routes")
    if not drafts:
        return None
    columns = {name: np.array([draft[name] for draft in drafts]) for name in drafts[0]}

    def monthly(name: str) -> Estimate:
        found = share(columns[name], columns["weight"], int(columns["runs"].max()))
        return Estimate(*(part * results.study["monthly_rows"] for part in found))

    return Workload(monthly("saved"), monthly("bad_passed"), monthly("good_returned"), len(drafts))
