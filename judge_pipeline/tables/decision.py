"""Which floors each candidate clears, which is chosen, and what it may be used for."""

from dataclasses import replace

from judge_pipeline.tables.agreement import CRITERION_OR_TOTAL, figure
from judge_pipeline.tables.columns import CANDIDATE, CRITERION, NOTE, N
from judge_pipeline.tables.declaration import Column, Table

STATES = ("cleared", "provisional", "not_shown", "failed")  # best to worst
STATE = Column(
    "state",
    "text",
    "Cleared: shown to be above the floor. Provisional: at or above it, but not shown to be. "
    "Failed: shown to be below it. NULL when no floor is set.",
    nullable=True,
    values=STATES,
)
MORE_LABELS = Column(
    "more_labels",
    "integer",
    "Further labelled drafts that would settle a provisional state four times in five.",
    nullable=True,
)
REASON = Column("reason", "text", "Why, in plain words.")

FLOORS = Table(
    "floors",
    "One row per candidate and criterion, and one for its weighted total: agreement against the "
    "floor, on the holdout and any tiebreak drafts that it judged.",
    (
        CANDIDATE,
        CRITERION_OR_TOTAL,
        figure("floor", "The least agreement that the study accepts; NULL if it sets none."),
        figure("estimate", "Exact agreement, by sampling weight and business value."),
        figure("bound", "The one-sided 95% lower bound of that agreement."),
        figure("upper_bound", "The one-sided 95% upper bound."),
        N,
        STATE,
        figure("kappa", "Agreement beyond chance on the same drafts, with the same weights."),
        figure("kappa_low", "The lower end of kappa's 95% interval."),
        figure("failing_rows", "How many of those drafts fail by their gold label."),
        MORE_LABELS,
        NOTE,
    ),
)
SELECTION = Table(
    "selection",
    "One row per candidate that was run: whether it is chosen, and why.",
    (
        CANDIDATE,
        Column("selected", "flag", "True for the chosen candidate; for none if none qualifies."),
        replace(STATE, meaning="The state of its worst floor.", nullable=False),
        REASON,
        Column("nearest_miss", "flag", "With no winner, true for the one that came closest."),
        MORE_LABELS,
    ),
)
TIEBREAK_PLAN = Table(
    "tiebreak_plan",
    "One row per candidate that is run on the tiebreak drafts, as they could change the choice.",
    (
        CANDIDATE,
        REASON,
        Column("labelled", "integer", "Tiebreak drafts with a gold label; only those count."),
    ),
)
CRITERION_DECISIONS = Table(
    "criterion_decisions",
    "One row per candidate and criterion or rule: what its scores may be used for.",
    (
        CANDIDATE,
        CRITERION,
        Column(
            "use",
            "text",
            "Whether the score decides alone, advises an editor, or is left to people.",
            values=("automate", "advisory", "human"),
        ),
        Column("show_to_reviewers", "flag", "Whether editors should see the score."),
        Column("caveat", "text", "What to tell anyone who sees the score."),
        Column("next_step", "text", "What to change or label next, and what voids the result."),
        Column("role", "text", "What the candidate is fit for, over the whole rubric."),
    ),
)
