"""Whether the tiebreak slice is worth spending, and on which candidates."""

from collections.abc import Mapping, Sequence
from math import inf

import pandas as pd

from judge_pipeline.analysis.cells import Cells
from judge_pipeline.analysis.comparisons import differences, holdout_cells
from judge_pipeline.analysis.costs import costs
from judge_pipeline.decision.contenders import Contender, choose, contenders, finalists
from judge_pipeline.decision.floors import floors_of
from judge_pipeline.stats.estimate import ALPHA
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import TOTAL
from judge_pipeline.tables.decision import TIEBREAK_PLAN


def tiebreak_plan(
    settings: Settings,
    drafts: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    run_records: pd.DataFrame,
) -> pd.DataFrame:
    """The candidates for which more drafts could change the choice, going by the holdout."""
    reserve = drafts["row_id"][drafts["split"] == "tiebreak"]
    if reserve.empty:
        return TIEBREAK_PLAN.frame()
    judged = holdout_cells(settings, drafts, gold_labels, judgments)
    prices = costs(settings, run_records[~run_records["row_id"].isin(reserve)])
    field = contenders(settings, floors_of(settings, judged), prices)
    mode = settings.selection.mode
    winner = choose(field, mode)
    if winner is None:
        return TIEBREAK_PLAN.frame()
    reasons = _level_leaders(field, winner, mode, judged) | _challengers(field, winner, mode)
    labelled = gold_labels["row_id"][gold_labels["row_id"].isin(reserve)].nunique()
    return TIEBREAK_PLAN.frame(
        {"candidate": c.name, "reason": reasons[c.name], "labelled": labelled}
        for c in field
        if c.name in reasons
    )


def _challengers(field: Sequence[Contender], winner: Contender, mode: str) -> dict[str, str]:
    """Provisional candidates whose clearing would change the choice, or confirm it."""
    reasons = {}
    for contender in field:
        if contender.state != "provisional":
            continue
        if_cleared = [c._replace(state="cleared") if c is contender else c for c in field]
        then = choose(if_cleared, mode) or winner
        if contender is winner:
            reasons[contender.name] = "It is the choice so far, but only provisional."
        elif then.name != winner.name:
            reasons[contender.name] = (
                f"It is provisional; if it cleared, {winner.name} would no longer be the choice."
            )
    return reasons


def _level_leaders(
    field: Sequence[Contender], winner: Contender, mode: str, judged: Mapping[str, Sequence[Cells]]
) -> dict[str, str]:
    """The winner and its rivals, if agreement alone parts them and the gap may be noise."""
    if mode == "interactive" and winner.latency_ms < inf:
        return {}
    level = [
        c.name
        for c in finalists(field)
        if c.monthly_cost == winner.monthly_cost
        and differences(judged[winner.name], judged[c.name])[TOTAL].p_value >= ALPHA
    ]
    reason = (
        "Cost does not separate the leaders, and their agreement differs by no more than noise."
    )
    return dict.fromkeys(level, reason) if len(level) > 1 else {}
