"""`plan`."""

from collections import defaultdict
from pathlib import Path

from judge_pipeline.pipeline import running
from judge_pipeline.pipeline.asking import total
from judge_pipeline.pipeline.engine import NEVER_MADE, Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.report.verdict import aligned, bullet, money, wrap
from judge_pipeline.study.folder import Study
from judge_pipeline.warehouse.publish import is_published


def plan(folder: Path, round_name: str | None) -> None:
    engine = Engine(Round(Study(folder), round_name, dry=True))
    round_ = engine.round
    if round_.is_closed:
        print(f"Round {round_.name} is closed: nothing in it can go out of date. 0 calls.")
        return
    found = running.plan(engine)
    print(f"{round_.settings.name}, round {round_.name}\n")
    _print_staleness(engine, found)
    _print_calls(round_, found)
    print("\nLabels")
    for need in engine.frame("label_needs").to_dict("records"):
        print(bullet(f"{need['criterion']}: {need['note']}"))
    for name in ("holdout_questions", "tiebreak_plan"):
        stamp = engine.partitions.stamp(name)
        for note in stamp.notes if stamp else ():
            print(bullet(note))


def _print_staleness(engine: Engine, found: running.Plan) -> None:
    if not found.stale:
        print("Everything is up to date." if is_published(engine) else "Only publishing is due.")
        return
    by_cause = defaultdict(list)
    for name, why in found.stale.items():
        own = [cause for cause in why.changed if not cause.endswith(" table")]
        by_cause[", ".join(own) or "what they are made from"].append(name)
    print("Out of date")
    for cause, names in by_cause.items():
        reason = cause.capitalize() if cause == NEVER_MADE else f"Changed: {cause}"
        print(bullet(f"{reason}: {', '.join(names)}"))


def _print_calls(round_: Round, found: running.Plan) -> None:
    whole, budget = total(found.quotes), round_.budget
    print(f"\nTo come: {whole.calls:,} calls, about {money(whole.dollars)}")
    lines = [
        [step.candidate, step.purpose, f"{quote.calls:,} calls", money(quote.dollars)]
        for step, quote in found.quotes.items()
    ]
    for line in aligned(lines):
        print(line)
    remarks = [f"{money(budget.spent)} of this round's {money(budget.limit)} is spent."]
    if not budget.allows(whole.dollars):
        remarks.append("That is too little, so `run` would refuse: raise budget.round.")
    if whole.calls and "tiebreak_plan" in found.stale:
        remarks.append("A close result would add calls on the tiebreak drafts.")
    if whole.calls and round_.settings.selection.early_stop:
        remarks.append("Early stop may save some.")
    print(wrap(" ".join(remarks)))
