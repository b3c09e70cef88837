"""A criterion's findings in words for an editor: how far to trust the score, and what to do."""

from collections.abc import Iterator, Mapping
from math import ceil, isnan

from judge_pipeline.analysis.rater_agreement import SHARED_ROWS_NEEDED
from judge_pipeline.decision.findings import CAVEAT_ONLY, RARER_ROWS_NEEDED, Findings
from judge_pipeline.decision.wording import listed, percent
from judge_pipeline.study.rubric import Criterion

HABITS = {
    "length": "rewards padding",
    "source_label": "is swayed by being told who wrote a draft",
    "self_preference": "scores its own model family's drafts differently",
    "rubric_stability": "changes its mind when the rubric is rearranged",
}
REMEDIES = {
    "length": "Tell the judge in the prompt that extra words earn nothing.",
    "source_label": "Keep any mention of the author out of what the judge sees.",
    "self_preference": "Use a judge from another model family than the one that writes the drafts.",
    "rubric_stability": "Shorten the rubric, or make this criterion's wording stand on its own.",
}
TRAIN_ON_LONG_DRAFTS = "Label some long but weak working drafts for it to learn from."
VOIDED = (
    "A new model version, prompt or rubric wording voids this result until the holdout has been "
    "run again."
)


def caveat(found: Findings) -> str:
    """What anyone who sees the score should be told."""
    if not found.is_measured:
        return "Not tested, as no draft has both a gold label and a score: leave it to editors."
    opening = {
        "automate": "Can decide alone",
        "advisory": "A second opinion only",
        "human": "Leave this to editors",
    }[found.use]
    record = (
        f"the judge matches the raters on {percent(found.estimate)} of drafts "
        f"({found.n:,} checked; {percent(found.floor)} required)"
    )
    return " ".join([f"{opening}: {record}.", *_weaknesses(found), *_bias_warnings(found)])


def next_step(found: Findings) -> str:
    """Whether the rubric, the prompt or the labels need work, and what would void the result."""
    if found.use == "automate":
        return f"Keep up the weekly spot checks. {VOIDED}"
    remedies = REMEDIES | {"length": TRAIN_ON_LONG_DRAFTS} if found.is_trained else REMEDIES
    steps = [*_to_agree_more(found), *(remedies[test] for test in found.biases)]
    if found.weak_source:
        lessons = "labelled working pool" if found.is_trained else "prompt's examples"
        steps.append(f"Add {found.weak_source}-written drafts to the {lessons}.")
    return " ".join([*steps, VOIDED])


def role(criteria: Mapping[str, Criterion], uses: Mapping[str, str]) -> str:
    """What a candidate is fit for, given the use of each judged criterion."""
    fit = [name for name, use in uses.items() if use != "human"]
    if not fit:
        return "Triage only: it may order the editors' queue, but no draft passes or fails on it."
    phrases = {
        "automate": "decides {}",
        "advisory": "advises on {}",
        "human": "leaves {} to editors",
    }
    parts = [
        phrase.format(listed(names))
        for wanted, phrase in phrases.items()
        if (names := [name for name, use in uses.items() if use == wanted])
    ]
    tastes = {name for name, criterion in criteria.items() if criterion.kind == "subjective"}
    is_screen = tastes and tastes.isdisjoint(fit)
    lead = "Use it to screen facts and claims only, not to judge taste. " if is_screen else ""
    return f"{lead}It {'; '.join(parts)}."


def _weaknesses(found: Findings) -> Iterator[str]:
    if found.has_one_gold_label:
        yield "The raters gave every draft the same label, so that proves nothing."
        return
    if not found.kappa_low > 0:
        yield "It is not shown to do better than guessing."
    elif found.use == "advisory" and found.kappa_low < found.kappa_floor:
        yield "Allowing for lucky guesses, that is not enough to let it decide alone."
    if found.state == "provisional":
        yield "The margin is too thin to be sure of."
    if found.use == "advisory" and found.rarer_rows < RARER_ROWS_NEEDED:
        yield f"Few of those drafts ({found.rarer_rows:.0f}) should {found.rarer_outcome}."
    if found.weak_source:
        yield f"It is markedly less accurate on {found.weak_source}-written drafts."
    if found.raters_disagree:
        yield "The raters themselves often disagree here."


def _bias_warnings(found: Findings) -> Iterator[str]:
    if found.biases:
        yield f"It {listed(HABITS[test] for test in found.biases)}."
    if found.use == "human":
        return
    detected = [test for test, verdict in found.overall_bias.items() if verdict == "detected"]
    if elsewhere := [
        HABITS[test]
        for test in detected
        if test in HABITS and found.bias.get(test) not in ("detected", "negligible")
    ]:
        yield f"Over the rubric as a whole it {listed(elsewhere)}."
    if CAVEAT_ONLY in detected:
        yield "Order sways it when it compares two drafts, so have it score them one at a time."
    if set(found.overall_bias.values()) <= {"not_tested"}:
        yield "It has not been tested for bias."


def _to_agree_more(found: Findings) -> Iterator[str]:
    if not found.is_measured:
        yield "Label the holdout drafts on this criterion."
    elif found.has_one_gold_label:
        yield "Label more drafts, so that the holdout has both good and bad ones."
    elif found.raters_disagree:
        yield (
            f"Rewrite the rubric first: the raters disagree with each other (alpha "
            f"{found.alpha:.2f}), so use their disputes to sharpen the question and anchors."
        )
    elif found.falls_short and found.is_trained:
        yield "Label more working drafts for the classifier to learn from, or try a language model."
    elif found.falls_short and isnan(found.alpha):
        yield (
            f"Before rejecting the judge, have two editors label the same {SHARED_ROWS_NEEDED} "
            "drafts: if they disagree, rewrite the rubric; if they agree, the prompt."
        )
    elif found.falls_short:
        yield (
            "Rewrite the prompt, or try another model: the raters agree with each other, so "
            "the rubric can stand. Study the misses with `judge-pipeline try`."
        )
    else:
        yield from _labels_wanted(found)


def _labels_wanted(found: Findings) -> Iterator[str]:
    if found.more_labels:
        yield f"Label about {found.more_labels:,} more drafts to settle the floor."
    elif found.state == "provisional":
        yield "Improve the judge: a lead of a point or less is too small for labels to settle."
    elif found.kappa_low < found.kappa_floor or found.state != "cleared":
        yield "Label more drafts to rule out luck."
    if found.rarer_rows < RARER_ROWS_NEEDED:
        lacking = ceil(RARER_ROWS_NEEDED - found.rarer_rows)
        yield f"To automate it, label drafts that should {found.rarer_outcome}: {lacking} more."
