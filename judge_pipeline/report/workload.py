"""What the selected judge would do to a month's drafts, estimated from the holdout."""

from typing import NamedTuple

import pandas as pd

from judge_pipeline.report.results import Results, Row
from judge_pipeline.sampling.units import unit_ids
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
    drafts = pd.DataFrame(results.query("routes"))
    if drafts.empty:
        return None
    weights, runs, groups = drafts["weight"].to_numpy(), drafts["runs"].max(), unit_ids(drafts)

    def monthly(name: str) -> Estimate:
        found = share(drafts[name].to_numpy(), weights, runs, groups=groups)
        return Estimate(*(part * results.study["monthly_rows"] for part in found))

    return Workload(monthly("saved"), monthly("bad_passed"), monthly("good_returned"), len(drafts))
