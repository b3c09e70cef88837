"""The drafts of a round, and what people said of them."""

from judge_pipeline.tables.columns import CRITERION, FORMAT, GROUP, LABEL, REFERENCE, ROW_ID, TEXT
from judge_pipeline.tables.declaration import Column, Table

HELD_OUT = ("holdout", "tiebreak", "fresh", "challenge")
SPLIT = Column("split", "text", "What the draft is used for.", values=(*HELD_OUT, "working"))
STRATUM = Column("stratum", "text", "The cell of the stratified draw, such as strong / ad.")
WEIGHT = Column("weight", "number", "How many drafts of its stratum this one stands for.")
SHARE = Column("share", "number", "The label's share of the draft: 1 unless disputed.")

SPLITS = Table(
    "splits",
    "One row per draft: the split that it belongs to.",
    (ROW_ID, SPLIT, STRATUM, WEIGHT),
)
DRAFTS = Table(
    "drafts",
    "One row per held-out draft, as it was when it was frozen.",
    (
        ROW_ID,
        SPLIT,
        STRATUM,
        WEIGHT,
        TEXT,
        FORMAT,
        Column("source", "text", "Who wrote it: human or model.", nullable=True),
        Column("author", "text", "The writer, or the family of the model.", nullable=True),
        Column("value", "number", "Its business weight; 1 unless the archive gives one."),
        GROUP,
        REFERENCE,
    ),
)
RATINGS = Table(
    "ratings",
    "One row per draft, rater and criterion: the label given, before adjudication.",
    (ROW_ID, Column("rater", "text", "Who gave the label."), CRITERION, LABEL),
)
GOLD_LABELS = Table(
    "gold_labels",
    "One row per draft and criterion: the label that judges are measured against. "
    "A disputed draft has one row for each tied label.",
    (
        ROW_ID,
        CRITERION,
        LABEL,
        SHARE,
        Column(
            "status",
            "text",
            "How the label was settled.",
            values=("agreed", "majority", "adjudicated", "disputed", "single"),
        ),
        Column("borderline", "flag", "Whether the raters gave more than one label."),
        Column("adjudicator", "text", "Who settled it, if anyone.", nullable=True),
        Column("reason", "text", "The adjudicator's reason.", nullable=True),
    ),
)
OUTCOMES = Table(
    "outcomes",
    "One row per campaign and published variant: its impressions and clicks.",
    (
        Column("campaign", "text", "Variants of one campaign ran against each other."),
        ROW_ID,
        TEXT,
        FORMAT,
        REFERENCE,
        Column("impressions", "integer", "How often the variant was shown."),
        Column("clicks", "integer", "How often it was clicked, or replied to."),
    ),
)
REASON = Column("reason", "text", "Why, in the words of whoever decided.", nullable=True)
ADJUDICATIONS = Table(
    "adjudications",
    "One row per draft and criterion that a third person settled, or that an editor corrected "
    "on a challenge row.",
    (
        ROW_ID,
        CRITERION,
        LABEL,
        Column("adjudicator", "text", "Who settled it.", nullable=True),
        REASON,
    ),
)
LESSONS = Table(
    "lessons",
    "One row per correction that took effect when the round was opened.",
    (
        ROW_ID,
        Column("role", "text", "What the draft became.", values=("example", "challenge")),
        CRITERION,
        LABEL,
        Column("editor", "text", "Who made the correction.", nullable=True),
        REASON,
        TEXT,
        FORMAT,
        REFERENCE,
        GROUP,
    ),
)
EXAMPLES = Table(
    "examples",
    "One row per label that the prompt shows as an example.",
    (
        ROW_ID,
        TEXT,
        REFERENCE,
        CRITERION,
        LABEL,
        Column("rationale", "text", "The reason shown with the label.", nullable=True),
    ),
)
TRAINING_LABELS = Table(
    "training_labels",
    "One row per gold label of the working pool that classifiers learn from.",
    (
        ROW_ID,
        TEXT,
        GROUP,
        CRITERION,
        LABEL,
        SHARE,
    ),
)
