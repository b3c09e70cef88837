"""Chooses the drafts that still need labels, and writes them out for raters and adjudicators."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from judge_pipeline.pipeline import wording
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.preparation import working_drafts
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.running import update
from judge_pipeline.sampling.units import related, shuffled
from judge_pipeline.sheets.label_studio import write_label_studio
from judge_pipeline.sheets.workbooks import write_adjudication_sheet, write_rater_sheet
from judge_pipeline.storage.files import digest, replacing
from judge_pipeline.study.candidates import slug

RATERS_PER_DRAFT = 2
PILOT_ROWS = 30
WORKING_ROWS = 60
BLIND = ["row_id", "text", "format", "reference"]


class Handout(NamedTuple):
    path: Path
    rows: int


def write_handouts(engine: Engine, raters: Sequence[str] | None) -> list[Handout]:
    """Sheets go where the study reads them from. None is ever written over."""
    round_ = engine.round
    update(engine, engine.upstream(["gold_labels", "splits", "examples"]))
    ratings, criteria = engine.frame("ratings"), round_.settings.criteria
    raters = raters or _usual_raters(ratings)
    parts = _parts(engine)
    wanted = pd.concat([part.assign(part=name) for name, part in parts.items()])
    ratings = ratings[ratings["row_id"].isin(wanted["row_id"])]
    gaps = _gaps(engine, wanted, ratings)

    handouts = []
    for rater in raters:
        done = ratings[ratings["rater"] == rater]
        own = gaps[~_cells(gaps).isin(_cells(done))]
        for part, rows in wanted[wanted["row_id"].isin(own["row_id"])].groupby("part"):
            names = set(own["criterion"][own["row_id"].isin(rows["row_id"])])
            asked = {name: criterion for name, criterion in criteria.items() if name in names}
            drafts = shuffled(rows, rater)[BLIND]
            write = partial(write_rater_sheet, criteria=asked, drafts=drafts, rater=rater)
            handouts.append(_sheet(round_, "labels", f"{slug(rater)}-{part}", rows, write, rater))
    if len(gaps):
        handouts.append(_label_studio(round_, wanted[wanted["row_id"].isin(gaps["row_id"])]))
    if len(disputes := _disputes(engine, wanted, ratings)):
        write = partial(write_adjudication_sheet, criteria=criteria, disputes=disputes)
        cells = disputes["criterion"].tolist()
        handouts.append(_sheet(round_, "adjudications", "disputed", disputes, write, cells))
    return handouts


def _parts(engine: Engine) -> dict[str, pd.DataFrame]:
    """The pilot is drawn from the working pool, as it may lead to rewording the rubric."""
    drafts = engine.frame("drafts")
    working = working_drafts(engine.round, engine.frame("splits"))
    working = shuffled(working[~related(working, engine.frame("examples"))], "try")
    # Drafts that are labelled already count towards those that `try` needs.
    is_new = ~working["row_id"].isin(engine.frame("ratings")["row_id"]).to_numpy()
    working = working.iloc[is_new.argsort(kind="stable")[:WORKING_ROWS]]
    main = pd.concat([drafts[drafts["split"].isin(["holdout", "fresh"])], working[PILOT_ROWS:]])
    pilot = working[:PILOT_ROWS]
    if pilot.empty:
        pilot = shuffled(main, "pilot")[:PILOT_ROWS]
    parts = {"1-pilot": pilot, "2-main": main[~main["row_id"].isin(pilot["row_id"])]}
    if engine.partitions.stamp("tiebreak_plan") and len(engine.frame("tiebreak_plan")):
        parts["3-tiebreak"] = drafts[drafts["split"] == "tiebreak"]
    return {name: rows[BLIND] for name, rows in parts.items()}


def _gaps(engine: Engine, drafts: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """The cells that have too few raters."""
    cells = pd.concat(
        drafts[drafts["format"].map(criterion.applies_to).astype(bool)].assign(criterion=name)
        for name, criterion in engine.round.settings.criteria.items()
    )
    counts = _cells(ratings).value_counts()
    return cells[~_cells(cells).isin(counts.index[counts >= RATERS_PER_DRAFT])]


def _disputes(engine: Engine, drafts: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    gold = engine.frame("gold_labels")
    tied = ratings[_cells(ratings).isin(_cells(gold[gold["status"] == "disputed"]))]
    votes = tied.sort_values("label").groupby(["row_id", "criterion"])["label"].agg(", ".join)
    return votes.rename("labels_given").reset_index().merge(drafts[BLIND], on="row_id")


def _sheet(
    round_: Round,
    kind: wording.Kind,
    stem: str,
    rows: pd.DataFrame,
    write: Callable[[Path], None],
    particular: object,
) -> Handout:
    """Named for its content, so that asking twice gives the same file and a new need a new one."""
    criteria = round_.settings.criteria
    content = [sorted(rows["row_id"]), [*map(wording.wording_of, criteria.values())], particular]
    name = f"{kind}/{stem}-{digest(content)[:6]}.xlsx"
    path = round_.study.folder / name
    if not path.exists():
        wording.register(round_, kind, ((criterion, name) for criterion in criteria))
        with replacing(path) as scratch:
            write(scratch)
    return Handout(path, len(rows))


def _label_studio(round_: Round, drafts: pd.DataFrame) -> Handout:
    folder = round_.study.folder / "label_studio"
    ordered = shuffled(drafts, "label studio").sort_values("part", kind="stable")[BLIND]
    with replacing(folder / "tasks.json") as tasks, replacing(folder / "config.xml") as config:
        write_label_studio(tasks, config, round_.settings.criteria, ordered)
    return Handout(folder / "tasks.json", len(ordered))


def _usual_raters(ratings: pd.DataFrame) -> list[str]:
    def names() -> Iterator[str]:
        yield from ratings["rater"].value_counts().index
        yield from (f"rater-{number + 1}" for number in range(RATERS_PER_DRAFT))

    return list(dict.fromkeys(names()))[:RATERS_PER_DRAFT]


def _cells(labels: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(labels[["row_id", "criterion"]])
