"""Whether a judge is as accurate on people's drafts as on models'."""

from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Cells
from judge_pipeline.analysis.comparisons import holdout_cells
from judge_pipeline.stats.shares import gap
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import SOURCE_STABILITY

TOLERATED_GAP = 0.10


def source_stability(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    """The widest gap in exact agreement between two sources, and a verdict on every gap."""
    return SOURCE_STABILITY.frame(
        {**cells.key, **_across_sources(cells.where(pd.notna(cells.column("source"))))}
        for own in holdout_cells(settings, drafts, gold_labels, judgments).values()
        for cells in own
        if len(cells)
    )


def _across_sources(cells: Cells) -> dict[str, Any]:
    sources = cells.column("source")
    shares = {s: cells.where(sources == s).agreement() for s in np.unique(sources)}
    gaps = {(one, other): gap(shares[one], shares[other]) for one, other in permutations(shares, 2)}
    if not gaps:
        note = "the archive's `source` column does not name two sources among the holdout drafts"
        return {"n": len(cells), "verdict": "not_tested", "note": note}
    if any(found.low > TOLERATED_GAP for found in gaps.values()):
        verdict = "unstable"
    else:
        is_stable = all(found.high <= TOLERATED_GAP for found in gaps.values())
        verdict = "stable" if is_stable else "unresolved"
    (best, worst), widest = max(gaps.items(), key=lambda item: item[1])
    return {
        "best_source": best,
        "worst_source": worst,
        **dict(zip(("gap", "low", "high"), widest, strict=True)),
        "n": len(cells),
        "verdict": verdict,
        "note": cells.partial,
    }
