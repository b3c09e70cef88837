"""Files of impressions and clicks."""

import numpy as np
import pandas as pd

from judge_pipeline.inputs.catalogue import DRAFT, Catalogue
from judge_pipeline.inputs.layout import Layout
from judge_pipeline.inputs.lines import finished, without_repeats
from judge_pipeline.inputs.problems import Problems
from judge_pipeline.tables.evidence import OUTCOMES

COUNTS = ("impressions", "clicks")
LAYOUT = Layout(("campaign", *COUNTS), DRAFT, counts=COUNTS)


def outcomes(lines: pd.DataFrame, drafts: Catalogue, problems: Problems) -> pd.DataFrame:
    """One row per campaign and variant. Several lines for one, such as one a day, are summed."""
    lines = lines.dropna(subset=list(COUNTS), how="all")  # a variant that has not run yet
    lines = problems.require(lines, ["campaign", *COUNTS])
    problems.flag(
        lines,
        np.isfinite(lines["clicks"]) & (lines["clicks"] > lines["impressions"]),
        lambda line: (
            f"clicks ({line['clicks']:,.0f}) are above impressions ({line['impressions']:,.0f})"
        ),
    )
    lines = drafts.complete(lines, problems)
    without_repeats(lines, ["row_id"], ["text"], problems)
    key = ["campaign", "row_id"]
    sums = lines.groupby(key, observed=True)[list(COUNTS)].transform("sum")
    lines = lines.assign(**{name: sums[name] for name in COUNTS}).drop_duplicates(key)
    return finished(lines, OUTCOMES.schema.names, dict.fromkeys(COUNTS, "int64"))
