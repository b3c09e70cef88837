"""How well raters agree with each other, how well judges agree with them, and at what cost."""

from dataclasses import replace

from judge_pipeline.tables.columns import CANDIDATE, CRITERION, ESTIMATE, HIGH, LOW, NOTE, N
from judge_pipeline.tables.declaration import Column, Table

TOTAL = "all"
CRITERION_OR_TOTAL = replace(CRITERION, meaning="The criterion's name, or `all` for the total.")
HOLM_P = Column("p_value", "number", "After Holm's correction over criteria.", nullable=True)
METRICS = (
    *("exact", "within_one", "kappa", "weighted_kappa", "spearman", "mean_offset"),
    *("self_agreement", "false_pass", "false_fail", "invalid", "baseline"),
)


def figure(name: str, meaning: str) -> Column:
    """A number that is NULL when it cannot be estimated."""
    return Column(name, "number", meaning, nullable=True)


RATER_AGREEMENT = Table(
    "rater_agreement",
    "One row per criterion: how well the raters agree, over every labelled draft and before "
    "adjudication.",
    (
        CRITERION,
        figure("alpha", "Krippendorff's alpha: 1 is perfect, 0 is chance; ordinal where ordered."),
        LOW,
        HIGH,
        Column("items", "integer", "Drafts that two or more raters labelled."),
        Column("raters", "integer", "How many raters gave labels."),
        figure("pairwise", "How often two raters of one draft give the same label."),
        NOTE,
    ),
)
LABEL_NEEDS = Table(
    "label_needs",
    "One row per criterion: the holdout labels in hand, and those it takes to clear the floor.",
    (
        CRITERION,
        Column("floor", "number", "The least agreement that the study accepts."),
        Column("wanted", "integer", "Holdout drafts that the criterion applies to."),
        Column("labelled", "integer", "Those that have a gold label."),
        Column("disputed", "integer", "Those whose raters are tied."),
        figure("ceiling", "The most agreement that any judge can reach while those ties stand."),
        figure("prevalence", "The share of labelled drafts that pass."),
        Column("assumed_agreement", "number", "The judge's true agreement, as assumed here."),
        Column(
            "needed",
            "integer",
            "Labelled drafts with which such a judge clears the floor four times in five.",
            nullable=True,
        ),
        figure("hours", "Editors' hours to label what is missing, at the pace in the note."),
        Column("note", "text", "The same in plain words, with the assumptions."),
    ),
)
AGREEMENT = Table(
    "agreement",
    "One row per candidate, criterion, slice and metric: the judge against the gold labels.",
    (
        CANDIDATE,
        CRITERION,
        Column(
            "slice",
            "text",
            "Which drafts: all (the holdout), weighted (the holdout by sampling weight and "
            "business value), fresh, challenge, or a part of the holdout such as format=ad, "
            "source=model or difficulty=borderline (the raters disagreed).",
        ),
        Column(
            "metric",
            "text",
            "exact and within_one: the share of labels equal to, or at most a step from, the gold. "
            "Kappas: agreement beyond chance. mean_offset: steps above the gold. self_agreement: "
            "drafts with one label in every run. false_pass: failing drafts that the judge passes; "
            "false_fail: the reverse. invalid: replies with no label. baseline: the agreement of "
            "always giving the commonest label.",
            values=METRICS,
        ),
        ESTIMATE,
        LOW,
        HIGH,
        N,
        NOTE,
    ),
)
CONFUSION = Table(
    "confusion",
    "One row per candidate, criterion, gold label and judge's label, on the holdout.",
    (
        CANDIDATE,
        CRITERION,
        Column("gold_label", "text", "What the raters said."),
        Column("label", "text", "What the judge said; NULL for an invalid reply.", nullable=True),
        Column("rows", "number", "Drafts; runs that differ, and tied raters, split a draft."),
    ),
)
COSTS = Table(
    "costs",
    "One row per candidate: what one pass over production drafts would cost, and how fast it is.",
    (
        CANDIDATE,
        figure("cost_per_1000", "Dollars per 1,000 drafts, rationales and paid retries included."),
        figure("monthly_cost", "Dollars a month at the study's monthly volume."),
        figure("monthly_gap", "Dollars a month above the cheapest candidate."),
        Column(
            "billed_by",
            "text",
            "The unit that the price is quoted in; NULL when there is no price.",
            nullable=True,
            values=("token", "request", "token and request"),
        ),
        figure("mean_input_tokens", "Tokens read per draft."),
        figure("mean_output_tokens", "Tokens written per draft, reasoning included."),
        figure("median_latency_ms", "The median time of a successful call, without waiting."),
        Column("concurrency", "integer", "The limit on calls in flight.", nullable=True),
        NOTE,
    ),
)
COMPARISONS = Table(
    "comparisons",
    "One row per ordered pair of candidates and criterion, compared on the same holdout drafts.",
    (
        CANDIDATE,
        Column("other", "text", "The candidate that it is compared with."),
        CRITERION_OR_TOTAL,
        figure("difference", "The candidate's weighted agreement minus the other's."),
        LOW,
        HIGH,
        N,
        HOLM_P,
        Column(
            "verdict",
            "text",
            "How the candidate stands to the other; level means shown to be within 5 points.",
            values=("better", "worse", "level", "unresolved"),
        ),
    ),
)
SOURCE_STABILITY = Table(
    "source_stability",
    "One row per candidate and criterion: whether agreement holds whoever wrote the draft.",
    (
        CANDIDATE,
        CRITERION,
        Column("best_source", "text", "The source with the most agreement.", nullable=True),
        Column("worst_source", "text", "The source with the least.", nullable=True),
        figure("gap", "Exact agreement on the best source minus that on the worst."),
        LOW,
        HIGH,
        N,
        Column(
            "verdict",
            "text",
            "Stable: every gap is shown to be within 10 points. Unstable: one is shown to be more.",
            values=("stable", "unstable", "unresolved", "not_tested"),
        ),
        NOTE,
    ),
)
HUMAN_BENCHMARK = Table(
    "human_benchmark",
    "One row per candidate and criterion: whether it agrees with a rater as often as another "
    "rater does, on the same holdout drafts.",
    (
        CANDIDATE,
        CRITERION,
        figure("judge_rater", "How often the judge and a rater give the same label."),
        figure("rater_rater", "How often two raters give the same label."),
        figure("difference", "The first minus the second."),
        LOW,
        HIGH,
        N,
        Column(
            "verdict",
            "text",
            "How the judge stands to a rater; level means shown to be within 5 points.",
            values=("better", "worse", "level", "unresolved", "not_tested"),
        ),
        NOTE,
    ),
)
ALT_TEST = Table(
    "alt_test",
    "One row per candidate and criterion: whether it could stand in for a rater, by the "
    "alternative annotator test. Criterion `all` pools them.",
    (
        CANDIDATE,
        CRITERION_OR_TOTAL,
        figure("winning_rate", "The share of raters whom it could replace; 0.5 or more passes."),
        figure("advantage", "How often it is at least as close to the other raters as a rater is."),
        Column("raters", "integer", "Raters with enough shared drafts to be compared."),
        NOTE,
    ),
)
REGRESSIONS = Table(
    "regressions",
    "One row per candidate, criterion and split: the change in agreement since the last round.",
    (
        CANDIDATE,
        CRITERION,
        Column(
            "split",
            "text",
            "Holdout and challenge drafts are compared with themselves; fresh ones with the last "
            "round's fresh drafts, or with its holdout if it had none.",
            values=("holdout", "challenge", "fresh"),
        ),
        figure("before", "Exact agreement in the last round."),
        figure("after", "Exact agreement in this round."),
        figure("change", "After minus before."),
        LOW,
        HIGH,
        N,
        HOLM_P,
        Column(
            "verdict",
            "text",
            "Only the same drafts can show a regression. Unchanged: shown to be within 5 points.",
            values=("regressed", "improved", "unchanged", "unresolved"),
        ),
        Column("warning", "flag", "Agreement rose on fresh drafts while the holdout regressed."),
        NOTE,
    ),
)
