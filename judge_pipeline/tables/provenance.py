"""What was tested, under which rules, when, and at what expense."""

from dataclasses import replace

from judge_pipeline.tables.columns import CANDIDATE, CRITERION, ESTIMATE, HIGH, LOW
from judge_pipeline.tables.declaration import Column, Table

PROMPT_VERSION = Column("prompt_version", "text", "A digest of the prompt and its temperature.")
MODEL = Column("model", "text", "The model's name, the kind of classifier, or `recorded`.")

STUDIES = Table(
    "studies",
    "One row per round: the study as it stood.",
    (
        Column("name", "text", "The study's name."),
        Column("notice", "text", "What to say of the data wherever it is shown.", nullable=True),
        Column("rationale", "text", "Why the thresholds are what they are."),
        Column("mode", "text", "What breaks a tie.", values=("batch", "interactive")),
        Column("monthly_rows", "integer", "Drafts to be scored each month."),
        Column("runs", "integer", "How often each model is asked about each draft."),
        PROMPT_VERSION,
        Column("settings", "text", "The study file with its defaults filled in, as JSON."),
    ),
)
CRITERIA = Table(
    "criteria",
    "One row per criterion or rule of the rubric.",
    (
        CRITERION,
        Column("position", "integer", "Its place in the rubric, from 1."),
        Column("kind", "text", "How it is judged.", values=("checkable", "subjective", "rule")),
        Column("question", "text", "What is asked; NULL for a rule.", nullable=True),
        Column("decision", "text", "What its score decides."),
        Column("scale", "text", "Its labels from worst to best, as a JSON list."),
        Column("passing", "text", "The labels that count as a pass, as a JSON list."),
        Column("floor", "number", "The least agreement that is accepted.", nullable=True),
        Column("weight", "number", "Its weight in the total.", nullable=True),
        Column("essential", "flag", "Whether a thinly justified pass goes to an editor."),
    ),
)
CANDIDATES = Table(
    "candidates",
    "One row per candidate: the judge behind the name.",
    (
        CANDIDATE,
        Column("kind", "text", "Its kind.", values=("model", "recorded", "classifier")),
        MODEL,
        Column("version", "text", "The version that the study gives it.", nullable=True),
        Column("served_by", "text", "The model names in the provider's replies.", nullable=True),
        Column("retired", "flag", "Whether it is neither called nor chosen."),
        Column("settings", "text", "Its effective settings, price included, as JSON."),
    ),
)
THRESHOLDS = Table(
    "thresholds",
    "One row per threshold: its value now, and when results were first seen.",
    (
        Column("name", "text", "Its key in the study file."),
        Column("value", "text", "The value in force.", nullable=True),
        Column("registered", "text", "The value before any result was seen.", nullable=True),
        Column("changed_after_results", "flag", "Whether the two differ."),
    ),
)
PROMPT_RESULTS = Table(
    "prompt_results",
    "One row per prompt that has been scored on the holdout, candidate and criterion.",
    (
        PROMPT_VERSION,
        Column("is_current", "flag", "Whether it is the round's prompt as published."),
        Column("first_scored_at", "time", "When its results were first seen (UTC)."),
        Column("prompt", "text", "The system message."),
        Column("temperature", "number", "NULL if none was sent.", nullable=True),
        CANDIDATE,
        MODEL,
        CRITERION,
        replace(ESTIMATE, meaning="Weighted exact agreement, when it was last scored."),
        LOW,
        HIGH,
    ),
)
NOTES = Table(
    "notes",
    "One row per remark that belongs beside the verdict.",
    (
        Column("asset", "text", "The step that made the remark."),
        Column("note", "text", "The remark."),
    ),
)
ROUNDS = Table(
    "rounds",
    "One row per round.",
    (
        Column("opened_at", "time", "When its splits were frozen (UTC)."),
        Column("published_at", "time", "When its results last changed (UTC).", nullable=True),
        Column("holdout_looks", "integer", "Prompts scored on the holdout, up to this round."),
    ),
)
DECISION_LOG = Table(
    "decision_log",
    "One row per entry in the study's log of decisions.",
    (
        Column("logged_at", "time", "When it happened (UTC)."),
        Column("event", "text", "What kind of thing happened."),
        Column("detail", "text", "What happened, in words."),
    ),
)
SPEND = Table(
    "spend",
    "One row per candidate, purpose and month: the calls paid for, at the price of the day.",
    (
        CANDIDATE,
        Column(
            "purpose",
            "text",
            "What the calls were for.",
            values=("holdout", "tiebreak", "probes", "outcomes", "try", "scoring"),
        ),
        Column("month", "text", "The month (UTC), such as 2027-01."),
        Column("calls", "integer", "Replies received, bad ones included."),
        Column("cost", "number", "Dollars; NULL if any reply gave no usage.", nullable=True),
    ),
)
