"""`promote`, `score` and `queue`."""

from datetime import date
from pathlib import Path

from judge_pipeline import operation
from judge_pipeline.errors import BadInputError
from judge_pipeline.pipeline.round import Round
from judge_pipeline.production import judge_in_use
from judge_pipeline.production.review_queue import latest_week
from judge_pipeline.production.scoring import monday_of
from judge_pipeline.report.refresh import refresh
from judge_pipeline.report.verdict import aligned, money
from judge_pipeline.storage.lock import locked
from judge_pipeline.study.folder import Study


def promote(folder: Path, round_name: str | None, name: str | None) -> None:
    study = Study(folder)
    with locked(study):
        judge = judge_in_use.promote(study, Round(study, round_name).name, name)
        refresh(study)
    print(f"The judge in use is now {judge.name}, as validated in {judge.round} ({judge.state}).")
    print(*aligned([[criterion, use.use] for criterion, use in judge.uses.items()]), sep="\n")


def score(folder: Path, file: Path, out: Path | None, candidate: str | None, dry_run: bool) -> None:
    if out is None and not dry_run:
        raise BadInputError(
            "Say where the scores go with --out FILE, or price them with --dry-run."
        )
    if out and out.resolve() == file.resolve():
        raise BadInputError(f"{out}: is the file of drafts. Name another for the scores.")
    done = operation.score_file(Study(folder), file, None if dry_run else out, candidate)
    standing = "unvalidated" if candidate else f"validated in {done.judge.round}"
    work = f"{done.drafts:,} drafts with {done.judge.name} ({standing})"
    price = f"{done.quote.calls:,} calls, about {money(done.quote.dollars)}"
    if dry_run:
        print(f"To score {work}: {price}.")
        return
    routes = done.routes
    print(f"Scored {work}: {price}.")
    print(
        f"{routes['on']:,} go on, {routes['back']:,} back, {routes['editor']:,} to an editor: {out}"
    )


def queue(folder: Path, out: Path, week: date | None) -> None:
    study = Study(folder)
    monday = monday_of(week) if week else latest_week(study)
    rows = operation.queue(study, monday, out)
    counts = ", ".join(f"{n:,} {reason}" for reason, n in rows["reason"].value_counts().items())
    print(f"Week of {monday}: {counts or 'nothing to review'}: {out}")
    print(f"Fill in `label`, and save the sheet in {folder / 'corrections'}/.")
