"""The views for dashboards. `views.sql` defines them, and this says what their columns mean."""

from dataclasses import replace
from pathlib import Path

from judge_pipeline.tables.agreement import COSTS, HUMAN_BENCHMARK, REGRESSIONS, figure
from judge_pipeline.tables.columns import CANDIDATE, CRITERION, ESTIMATE, HIGH, LOW, ROW_ID, N
from judge_pipeline.tables.decision import CRITERION_DECISIONS, FLOORS, SELECTION
from judge_pipeline.tables.declaration import Column, Table
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS
from judge_pipeline.tables.judging import JUDGED_LABEL, RATIONALE
from judge_pipeline.tables.provenance import MODEL, PROMPT_VERSION, ROUNDS

DEFINITIONS = Path(__file__).with_suffix(".sql")


def _of(table: Table, *names: str) -> list[Column]:
    columns = {column.name: column for column in table.columns}
    return [columns[name] for name in names]


LATEST_ROUND = Table("latest_round", "One row: the latest round that is published.", ROUNDS.columns)
SCORECARD = Table(
    "scorecard",
    "One row per candidate and criterion of the latest published round: agreement against the "
    "floor, the kinds of mistake, the permitted use and the cost.",
    (
        CANDIDATE,
        CRITERION,
        *_of(SELECTION, "selected"),
        *_of(FLOORS, "floor", "estimate", "bound", "upper_bound", "n", "state", "kappa"),
        figure("false_pass", "The weighted share of failing holdout drafts that the judge passes."),
        figure("false_fail", "The weighted share of passing holdout drafts that the judge fails."),
        figure("self_agreement", "The share of holdout drafts with one label in every run."),
        *_of(HUMAN_BENCHMARK, "judge_rater", "rater_rater"),
        *_of(CRITERION_DECISIONS, "use", "caveat", "next_step"),
        *_of(COSTS, "monthly_cost"),
    ),
)
TREND = Table(
    "trend",
    "One row per published round, candidate and criterion: agreement over time.",
    (
        CANDIDATE,
        CRITERION,
        MODEL,
        PROMPT_VERSION,
        *_of(SELECTION, "selected"),
        *_of(FLOORS, "floor"),
        replace(ESTIMATE, meaning="Weighted exact agreement on the holdout."),
        LOW,
        HIGH,
        N,
        figure("fresh", "Exact agreement on the round's fresh drafts."),
        figure("change", "The change in unweighted agreement on the holdout since the last round."),
        *(replace(column, nullable=True) for column in _of(REGRESSIONS, "verdict")),
    ),
)
DISAGREEMENTS = Table(
    "disagreements",
    "One row per candidate, criterion, held-out draft and label of the latest published round, "
    "where that label is not a gold one.",
    (
        CANDIDATE,
        CRITERION,
        ROW_ID,
        *_of(DRAFTS, "split", "text", "format", "source"),
        Column("gold_label", "text", "What the raters said; tied labels are joined by `or`."),
        *_of(GOLD_LABELS, "status"),
        JUDGED_LABEL,
        Column(
            "kind",
            "text",
            "The judge passed a failing draft, failed a passing one, gave another label without "
            "crossing that line, or gave none.",
            values=("false_pass", "false_fail", "other_label", "invalid"),
        ),
        Column("runs", "integer", "Runs that gave this label."),
        Column("of_runs", "integer", "Runs in all."),
        replace(RATIONALE, meaning="The judge's reason, in the first run that gave one for it."),
    ),
)
VIEWS = {view.name: view for view in (LATEST_ROUND, SCORECARD, TREND, DISAGREEMENTS)}
