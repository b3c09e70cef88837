"""Every step of a round, in an order in which each follows what it needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from judge_pipeline.analysis.agreement import agreement, confusion
from judge_pipeline.analysis.bias import bias
from judge_pipeline.analysis.bias_details import bias_details
from judge_pipeline.analysis.comparisons import comparisons
from judge_pipeline.analysis.costs import costs
from judge_pipeline.analysis.human_benchmark import alt_test, human_benchmark
from judge_pipeline.analysis.label_needs import label_needs
from judge_pipeline.analysis.outcome_validation import outcome_validation
from judge_pipeline.analysis.rater_agreement import rater_agreement
from judge_pipeline.analysis.source_stability import source_stability
from judge_pipeline.decision.criterion_decisions import criterion_decisions
from judge_pipeline.decision.floors import floors
from judge_pipeline.decision.hypotheses import hypotheses
from judge_pipeline.decision.selection import selection
from judge_pipeline.gold import gold_labels
from judge_pipeline.pipeline import checks, preparation, registration, results
from judge_pipeline.pipeline.step import Check, Computation, Judging, Noted, Step, frames_wanted
from judge_pipeline.study.candidates import slug
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.catalogue import TABLES
from judge_pipeline.tables.judging import ANSWERS, QUESTIONS

PROMPT = ("prompt", "wording", "scales")
# Purpose, and the start of the names of its questions and its runs.
PURPOSES = {"holdout": "holdout", "tiebreak": "tiebreak", "probes": "probe", "outcomes": "outcome"}
LEARNS_FROM = {"model": ["examples"], "classifier": ["training_labels"], "recorded": []}
# So every file is read, the thresholds are registered and the whole round can be priced first.
BEFORE_ANY_CALL = (
    "thresholds",
    "splits",
    "examples",
    "tiebreak_questions",
    "probe_questions",
    "outcome_questions",
)
CHECKS = {
    "splits": Check(checks.splits_are_disjoint),
    "examples": Check(checks.examples_do_not_leak),
    "training_labels": Check(checks.training_does_not_leak),
    "gold_labels": Check(checks.gold_labels_are_on_scale),
    "judgments": Check(checks.judgments_are_on_scale),
    "regressions": Check(checks.nothing_regressed, blocking=False),
}


def graph(settings: Settings) -> dict[str, Step]:
    """Beside each function stand the parts of the study that it reads."""
    g = _Graph(settings)
    g.add("sampling", preparation.drafts, "frozen splits", "holdout")
    g.add("sampling", preparation.splits, "frozen splits", "holdout", "archive")
    g.add("sampling", preparation.lessons, "frozen splits")

    labelled = "archive", "scales", "wording", "rules"
    g.add("gold", preparation.ratings, "labels", "frozen wording of labels", *labelled)
    g.add(
        "gold", preparation.adjudications, "adjudications", "frozen wording of rulings", *labelled
    )
    g.add("gold", gold_labels, "scales")
    g.add("gold", rater_agreement, "scales")
    g.add("gold", label_needs, "rubric", "thresholds")
    g.add("gold", preparation.outcomes, "outcomes", "archive")

    g.add("protocol", registration.thresholds, "thresholds", "frozen thresholds")
    g.add("protocol", registration.criteria, "study")
    g.add("protocol", preparation.examples, "examples file", "archive", "frozen splits", *PROMPT)
    g.add("protocol", registration.studies, "study", *PROMPT)
    g.add("protocol", preparation.training_labels, "archive", "candidates")
    g.add("protocol", preparation.holdout_questions, "runs", "scales")
    g.add("protocol", preparation.tiebreak_questions, "runs")
    g.add("protocol", preparation.probe_questions, "probes", "runs", "scales")
    g.add("protocol", preparation.outcome_questions)

    g.judge("holdout")
    g.add("judging", results.tiebreak_plan, "rubric", "thresholds", "candidates", "prices")
    g.judge("tiebreak")
    g.judge("probes")
    g.judge("outcomes")
    g.add("judging", results.run_records, "prices")
    g.add("judging", results.judgments, "rules")
    g.add("judging", results.probe_judgments)
    g.add("judging", results.outcome_judgments)
    g.add("judging", registration.candidates, "study", "prices")

    measured = "rubric", "candidates"
    for table in (agreement, confusion, comparisons, source_stability, human_benchmark):
        g.add("analysis", table, *measured)
    g.add("analysis", alt_test, *measured, "thresholds")
    g.add("analysis", costs, "candidates", "prices", "thresholds")
    g.add("analysis", bias, *measured, "probes")
    g.add("analysis", bias_details, *measured, "probes")
    g.add("analysis", outcome_validation, *measured)
    g.add("analysis", results.regressions, *measured, "frozen last round")
    g.add("analysis", registration.prompt_results, *PROMPT, "study", "frozen prompts")

    for decide in (floors, selection, hypotheses, criterion_decisions):
        g.add("decision", decide, *measured, "thresholds", "rules", "probes")
    return g.steps


@dataclass
class _Graph:
    settings: Settings
    steps: dict[str, Step] = field(default_factory=dict)

    def add(self, group: str, compute: Callable[..., pd.DataFrame | Noted], *reads: str) -> None:
        name = compute.__name__
        table = QUESTIONS if name.endswith("_questions") else TABLES[name]
        own_checks = (CHECKS[name],) if name in CHECKS else ()
        wanted = [w for f in (compute, *(c.find for c in own_checks)) for w in frames_wanted(f)]
        self.steps[name] = Computation(
            name=name,
            table=table,
            group=group,
            description=table.description,
            compute=compute,
            needs=tuple(dict.fromkeys(self._members(w for w in wanted if w != name))),
            reads=reads,
            # Opening the round comes before all else, so that a bad file leaves no trace.
            after=() if name == "drafts" or wanted else ("drafts",),
            checks=own_checks,
        )

    def judge(self, purpose: str) -> None:
        for name in self.settings.candidates:
            step = self._judging(name, purpose)
            self.steps[step.name] = step

    def _judging(self, name: str, purpose: str) -> Judging:
        candidate, prefix = self.settings.candidates[name], PURPOSES[purpose]
        basis = {"holdout": "drafts", "tiebreak": "tiebreak_plan"}
        needs = [f"{prefix}_questions", basis.get(purpose, f"holdout_runs/{slug(name)}")]
        needs += LEARNS_FROM[candidate.kind]
        reads = [f"candidate {name}", *(PROMPT if candidate.model else ["scales"])]
        is_first = purpose == "holdout"
        may_stop = is_first and self.settings.selection.early_stop and candidate.kind == "model"
        if may_stop:
            needs.append("gold_labels")
            reads += ["rubric", "thresholds"]
        return Judging(
            name=f"{prefix}_runs/{slug(name)}",
            table=ANSWERS,
            group="judging",
            description=f"One row per {prefix} question and criterion: what {name} answered.",
            needs=tuple(needs),
            reads=tuple(reads),
            after=BEFORE_ANY_CALL if is_first else (),
            candidate=name,
            purpose=purpose,
            questions=needs[0],
            may_stop=may_stop,
        )

    def _members(self, names: Iterator[str]) -> Iterator[str]:
        for name in names:
            yield from members(self.steps, name)


def members(steps: dict[str, Step], name: str) -> list[str]:
    """The step of this name, or each candidate's step in the family of this name."""
    return [name] if name in steps else [other for other in steps if other.startswith(f"{name}/")]
