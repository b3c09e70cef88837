"""The checks that go beyond agreement: bias, outcomes and the hypotheses."""

from dataclasses import replace

from judge_pipeline.tables.columns import CANDIDATE, CRITERION, ESTIMATE, HIGH, LOW, NOTE, N
from judge_pipeline.tables.declaration import Column, Table

BIAS_TESTS = ("position", "length", "source_label", "self_preference", "rubric_stability")
HYPOTHESIS_NAMES = ("H1", "H2", "H3_position", "H3_length", "H3_self_preference")
HUMANS = "humans"

TEST = Column("test", "text", "The bias that is looked for.", values=BIAS_TESTS)
CRITERION_OR_ALL = replace(CRITERION, meaning="The criterion's name, or `all` for the whole test.")
DRAFTS_OR_PAIRS = replace(N, meaning="How many drafts, or pairs of drafts, the figure rests on.")

BIAS = Table(
    "bias",
    "One row per candidate, bias test and criterion. Criterion `all` holds the test's verdict.",
    (
        CANDIDATE,
        TEST,
        CRITERION_OR_ALL,
        replace(
            ESTIMATE,
            meaning="The size of the bias as a share, 0 being none. Above 0, the judge favours "
            "the first draft (position), padded text (length), text said to be by a person "
            "(source_label) or its own family's drafts (self_preference), or changes more labels "
            "than a plain repeat does (rubric_stability).",
        ),
        LOW,
        HIGH,
        DRAFTS_OR_PAIRS,
        Column("p_value", "number", "After Holm's correction for several tests.", nullable=True),
        Column(
            "verdict",
            "text",
            "Negligible means shown to be under 5 points; too_few_data does not mean absent.",
            values=("detected", "negligible", "too_few_data", "not_tested"),
        ),
        NOTE,
    ),
)
BIAS_DETAILS = Table(
    "bias_details",
    "One row per candidate, bias test, criterion and supporting figure. None decides a verdict.",
    (
        CANDIDATE,
        TEST,
        CRITERION_OR_ALL,
        Column(
            "figure",
            "text",
            "What is measured; the note says it in words.",
            values=(
                *("flip_rate", "flips_beyond_noise", "first_slot_share"),
                *("matched_pairs", "instrumented"),
                *("told_model", "told_human"),
                *("reordered", "alone"),
            ),
        ),
        ESTIMATE,
        LOW,
        HIGH,
        DRAFTS_OR_PAIRS,
        NOTE,
    ),
)
OUTCOME_VALIDATION = Table(
    "outcome_validation",
    "One row per scorer and criterion: whether variants that score higher were clicked more, "
    "within a campaign. This is association, not cause.",
    (
        Column("scorer", "text", "A candidate's name, or `humans` for the gold labels."),
        CRITERION,
        Column(
            "odds_ratio",
            "number",
            "What one step up the scale multiplies the odds of a click by; 1 is no link.",
            nullable=True,
        ),
        LOW,
        HIGH,
        Column("campaigns", "integer", "Campaigns with clicks whose variants scored differently."),
        Column("variants", "integer", "Scored variants in those campaigns."),
        Column("impressions", "integer", "Impressions of those variants."),
        Column("clicks", "integer", "Clicks on those variants."),
        Column(
            "lift",
            "number",
            "How much the top-scored variants' click rate exceeds that of a variant picked at "
            "random in the same campaign; 0.1 is 10% more clicks.",
            nullable=True,
        ),
        Column("lift_low", "number", "The lower end of the lift's 95% interval.", nullable=True),
        Column("lift_high", "number", "The upper end of the lift's 95% interval.", nullable=True),
        Column(
            "noise_share",
            "number",
            "The share of the spread in click rates within campaigns that chance alone would give.",
            nullable=True,
        ),
        NOTE,
    ),
)
HYPOTHESES = Table(
    "hypotheses",
    "One row per candidate and hypothesis: whether the evidence bears it out.",
    (
        CANDIDATE,
        Column(
            "hypothesis",
            "text",
            "H1: agreement is substantial on checkable criteria and lower on subjective ones. "
            "H2: scores follow human scores, and follow clicks less closely. "
            "H3: the judge favours the first draft, longer text, or its own family's drafts.",
            values=HYPOTHESIS_NAMES,
        ),
        Column(
            "verdict",
            "text",
            "What the evidence says.",
            values=("supported", "contradicted", "inconclusive", "not_tested"),
        ),
        Column("note", "text", "The finding and its figures, in plain words."),
    ),
)
