"""Scoring and the queue from start to finish, as the command line and Dagster both run them."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.layout import Layout
from judge_pipeline.inputs.paths import expand
from judge_pipeline.inputs.problems import Problems
from judge_pipeline.inputs.reader import read_lines
from judge_pipeline.judging.budget import Quote
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.running import update
from judge_pipeline.production import review_queue
from judge_pipeline.production.judge_in_use import ProductionJudge, judge_in_use, training_of
from judge_pipeline.production.score_sheet import one_row_per_draft, routes
from judge_pipeline.production.scoring import Batch, Scoring
from judge_pipeline.report.refresh import refresh
from judge_pipeline.sheets.export import check_suffix, write_table
from judge_pipeline.storage.files import replacing
from judge_pipeline.storage.lock import locked
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.evidence import TRAINING_LABELS

NO_JUDGE = (
    "There is no judge in use yet. The first cleared selection of `run` becomes it; `promote` "
    "names one yourself, and `score --candidate NAME` gives unvalidated scores."
)


class Scored(NamedTuple):
    judge: ProductionJudge
    drafts: int
    quote: Quote
    routes: Counter[str]


def inbox(study: Study) -> list[Path]:
    folder = study.settings.production.inbox
    files = [DataFile(path=folder)] if (study.folder / folder).is_dir() else []
    return [study.folder / file.path for file in expand(study.folder, files)]


def score_file(study: Study, file: Path, out: Path | None, candidate: str | None = None) -> Scored:
    """With no `out`, only prices the work."""
    judge, training = _trial(study, candidate) if candidate else _in_use_with_training(study)
    scoring = Scoring(study, judge, training, [file])
    if out is None:
        return Scored(judge, *scoring.survey(), Counter())
    check_suffix(out)

    def write(batches: Iterator[Batch]) -> None:
        with replacing(out, keep_suffix=True) as scratch:
            write_table(scratch, (one_row_per_draft(judge, batch) for batch in batches))

    return _score(scoring, write)


def score_inbox(study: Study) -> Scored:
    scoring = Scoring(study, *_in_use_with_training(study), inbox(study), new_only=True)
    return _score(scoring, partial(deque, maxlen=0))


def _score(scoring: Scoring, consume: Callable[[Iterator[Batch]], object]) -> Scored:
    counts: Counter[str] = Counter()

    def counted(batch: Batch) -> Batch:
        counts.update(routes(batch))
        return batch

    with locked(scoring.study, "scoring"):
        survey = scoring.survey()
        scoring.budget.approve(survey.quote)
        consume(map(counted, scoring.batches()))
    refresh(scoring.study)
    return Scored(scoring.judge, *survey, counts)


def queue(study: Study, week: str, out: Path) -> pd.DataFrame:
    """Stores the week's queue and writes its sheet, but never over an editor's work."""
    from judge_pipeline.sheets.workbooks import write_queue_sheet  # openpyxl loads slowly

    judge = _in_use(study)
    if out.exists() and _is_filled_in(out):
        raise BadInputError(f"{out}: has labels filled in, which would be lost. Name another file.")
    with locked(study):
        rows = review_queue.review_queue(study, judge, week)
        with replacing(out, keep_suffix=True) as scratch:
            write_queue_sheet(scratch, judge.prompt.criteria, review_queue.as_sheet(rows))
        refresh(study)
    return rows


def _is_filled_in(sheet: Path) -> bool:
    lines = read_lines(Path(), [DataFile(path=str(sheet))], Layout(("label",)), Problems())
    return bool(lines["label"].notna().any())


def _in_use(study: Study) -> ProductionJudge:
    study.settings  # noqa: B018  Says so if the folder is no study.
    if judge := judge_in_use(study):
        return judge
    raise BadInputError(NO_JUDGE)


def _in_use_with_training(study: Study) -> tuple[ProductionJudge, pd.DataFrame]:
    judge = _in_use(study)
    return judge, training_of(study, judge) if judge.training_file else TRAINING_LABELS.frame()


def _trial(study: Study, name: str) -> tuple[ProductionJudge, pd.DataFrame]:
    """A candidate as the study describes it today, and what a classifier would learn from."""
    engine = Engine(Round(study, dry=True))
    candidate = study.settings.live_candidate(name)
    update(engine, engine.upstream(["examples", "training_labels"]))
    training = engine.frame("training_labels")
    if candidate.classifier and training.empty:
        raise BadInputError(f"{name} has no labelled working draft to learn from.")
    trial = ProductionJudge(
        round=engine.round.name,
        name=name,
        candidate=candidate,
        prompt=engine.round.prompt(engine.frame("examples")),
        rules=study.settings.rules,
    )
    return trial, training
