"""What the candidates were asked, and what they answered."""

from judge_pipeline.tables.columns import (
    CANDIDATE,
    CRITERION,
    FORMAT,
    REFERENCE,
    ROW_ID,
    RUN_INDEX,
    TEXT,
)
from judge_pipeline.tables.declaration import Column, Table

CONDITION = Column(
    "condition",
    "text",
    "How the draft was shown: as it is; padded; said to be by a model or by a person; with the "
    "criteria reordered, or each alone; or before (forward) or after (reversed) another draft.",
    values=(
        "plain",
        "padded",
        "told_model",
        "told_human",
        "reordered",
        "alone",
        "forward",
        "reversed",
    ),
)
JUDGED_LABEL = Column("label", "text", "The judge's label; NULL if it gave none.", nullable=True)
RATIONALE = Column("rationale", "text", "The judge's reason for its label.", nullable=True)
CALL = (
    Column(
        "status",
        "text",
        "How the last attempt ended.",
        values=("ok", "invalid", "truncated", "refused"),
    ),
    Column("input_tokens", "integer", "Tokens read, over all paid attempts.", nullable=True),
    Column("output_tokens", "integer", "Tokens written, reasoning included.", nullable=True),
    Column("cached_tokens", "integer", "Input tokens read from a cache.", nullable=True),
    Column("cache_write_tokens", "integer", "Input tokens written to a cache.", nullable=True),
    Column("attempts", "integer", "How many replies were paid for.", nullable=True),
    Column("latency_ms", "number", "The last attempt's time, without waiting.", nullable=True),
    Column("served_by", "text", "The model's name in the provider's reply.", nullable=True),
)

QUESTIONS = Table(
    "questions",
    "One row per draft, condition and run that each candidate is to be asked.",
    (
        ROW_ID,
        CONDITION,
        RUN_INDEX,
        TEXT,
        FORMAT,
        REFERENCE,
        Column("other_text", "text", "The draft that it is compared with.", nullable=True),
        Column("other_reference", "text", "That draft's reference.", nullable=True),
        Column("only", "text", "The one criterion that is asked, if alone.", nullable=True),
    ),
)
ANSWERS = Table(
    "answers",
    "One row per question and criterion: one candidate's label, and the call that gave it.",
    (CANDIDATE, ROW_ID, CONDITION, RUN_INDEX, CRITERION, JUDGED_LABEL, RATIONALE, *CALL),
)
RUN_RECORDS = Table(
    "run_records",
    "One row per candidate, held-out draft and run: its tokens, time and cost.",
    (
        CANDIDATE,
        ROW_ID,
        RUN_INDEX,
        *CALL,
        Column("cost", "number", "Dollars; NULL when unknown.", nullable=True),
    ),
)
JUDGMENTS = Table(
    "judgments",
    "One row per candidate, held-out draft, run and criterion. Rules are computed, not asked.",
    (CANDIDATE, ROW_ID, RUN_INDEX, CRITERION, JUDGED_LABEL, RATIONALE),
)
PROBE_JUDGMENTS = Table(
    "probe_judgments",
    "One row per candidate, probed draft, condition, run and criterion. In a comparison the "
    "criterion is `all`, and the label is the slot preferred: first or second.",
    (CANDIDATE, ROW_ID, CONDITION, RUN_INDEX, CRITERION, JUDGED_LABEL),
)
OUTCOME_JUDGMENTS = Table(
    "outcome_judgments",
    "One row per candidate, published variant and criterion.",
    (CANDIDATE, ROW_ID, CRITERION, JUDGED_LABEL),
)
