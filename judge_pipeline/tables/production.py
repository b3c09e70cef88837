"""What the judge in use does between validations."""

from dataclasses import replace

from judge_pipeline.tables.columns import (
    CANDIDATE,
    CRITERION,
    ESTIMATE,
    FORMAT,
    HIGH,
    LOW,
    REFERENCE,
    ROW_ID,
    TEXT,
)
from judge_pipeline.tables.declaration import Column, Table
from judge_pipeline.tables.judging import JUDGED_LABEL, RATIONALE

WEEK = Column("week", "text", "The Monday (UTC) of the week of scoring, such as 2027-01-04.")

JUDGE_IN_USE = Table(
    "judge_in_use",
    "One row for the judge that scores production drafts, if there is one. Its round is the one "
    "that validated it.",
    (
        CANDIDATE,
        Column("model", "text", "The model or classifier behind the name."),
        Column("prompt_version", "text", "The prompt that it was validated with."),
        Column("state", "text", "The state of its worst floor in that round."),
        Column("promoted_at", "time", "When it became the judge in use (UTC)."),
    ),
)
SCORES = Table(
    "scores",
    "One row per production draft, judge and criterion. Its round is the judge's.",
    (
        WEEK,
        CANDIDATE,
        ROW_ID,
        CRITERION,
        JUDGED_LABEL,
        RATIONALE,
        Column(
            "use",
            "text",
            "What the label may be used for; unvalidated if the judge is not the one in use, or "
            "was never tested on the draft's format.",
            values=("automate", "advisory", "human", "unvalidated"),
        ),
        Column("caveat", "text", "What to tell anyone who sees the label."),
        Column("route", "text", "Where the draft goes next.", values=("on", "back", "editor")),
        Column("passed", "flag", "Whether the label is a passing one.", nullable=True),
        Column("is_rule", "flag", "Whether the label was computed in code."),
        Column("essential", "flag", "Whether the rubric marks the criterion essential."),
        Column("flipped", "flag", "Whether repeats differed; NULL if asked once.", nullable=True),
        Column("in_use", "flag", "Whether the judge in use gave the label."),
        TEXT,
        FORMAT,
        REFERENCE,
        Column("scored_at", "time", "When it was first scored (UTC)."),
        Column("key", "text", "A digest of the draft, since ids may be used again."),
        Column("judge", "text", "A digest of the judge: its model, prompt, rules and uses."),
    ),
)
REVIEW_QUEUE = Table(
    "review_queue",
    "One row per week, draft, criterion and reason for an editor to look at it.",
    (
        WEEK,
        ROW_ID,
        CRITERION,
        Column(
            "reason",
            "text",
            "The label changed between repeats; an essential pass was thinly justified; or the "
            "draft was drawn at random.",
            values=("flipped", "thin", "audit"),
        ),
        CANDIDATE,
        JUDGED_LABEL,
        RATIONALE,
        TEXT,
        FORMAT,
        REFERENCE,
        Column("held_out", "flag", "A validation draft: queued for the rubric's sake alone."),
    ),
)
PASS_RATES = Table(
    "pass_rates",
    "One row per audited week and criterion: the share of drafts that editors would pass.",
    (
        WEEK,
        CRITERION,
        Column("judge_rate", "number", "The share that the judge passed."),
        replace(ESTIMATE, meaning="That share, corrected by the random audit (PPI++)."),
        LOW,
        HIGH,
        Column("audited", "integer", "Audit drafts that an editor has labelled."),
        Column("scored", "integer", "Drafts that the judge in use labelled that week."),
    ),
)
