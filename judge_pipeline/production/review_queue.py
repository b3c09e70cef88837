"""The week's drafts that an editor should look at, each with its reason."""

import re
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc

from judge_pipeline.production.judge_in_use import ProductionJudge
from judge_pipeline.production.scoring import monday_of
from judge_pipeline.sampling.units import related, shuffled
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.storage.parquet import segments, write_table
from judge_pipeline.storage.scores import read_scores
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.evidence import DRAFTS
from judge_pipeline.tables.judging import JUDGMENTS
from judge_pipeline.tables.production import REVIEW_QUEUE

FEWEST_WORDS = 8
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana, Han
UNSPACED_CHARACTERS_PER_WORD = 2
BOILERPLATE_DRAFTS = 5
CELL = ["row_id", "criterion"]
SCORED = ["round", "week", "candidate", *CELL, "label", "rationale", "text", "format", "reference"]


def queue_files(study: Study) -> list[Path]:
    return segments(study.warehouse / "review_queue")


def latest_week(study: Study) -> str:
    """The last week in which the judge in use scored anything, or else this one."""
    weeks = read_scores(study, ["week"], pc.field("in_use"))["week"]
    return str(weeks.max()) if len(weeks) else monday_of(pd.Timestamp.now("UTC").date())


def week_scores(study: Study, week: str) -> pd.DataFrame:
    """The judged labels of the judge in use; of two for one draft, the later."""
    columns = [*SCORED, "passed", "essential", "flipped", "scored_at"]
    where = pc.field("in_use") & (pc.field("week") == week) & ~pc.field("is_rule")
    scores = read_scores(study, columns, where)
    return scores.sort_values("scored_at", kind="stable").drop_duplicates(
        [*CELL, "text"], keep="last"
    )


def review_queue(study: Study, judge: ProductionJudge, week: str) -> pd.DataFrame:
    """Builds and stores the week's queue."""
    frozen, scores = Frozen(study.frozen), week_scores(study, week)
    audited = shuffled(scores.drop_duplicates("row_id"), week).head(
        study.settings.production.audit_rows
    )
    passes = scores[scores["essential"] & scores["passed"].isin([True])]
    parts = {
        "flipped": scores[scores["flipped"].isin([True])],
        # A classifier gives a probability, not a justification.
        "thin": passes[is_thin(passes) & (judge.candidate.model is not None)],
        "audit": scores[scores["row_id"].isin(audited["row_id"])],
    }
    held_out = frozen.held_out()
    found = [
        rows.assign(reason=why, held_out=related(rows, held_out)) for why, rows in parts.items()
    ]
    if week == monday_of(pd.Timestamp(str(judge.promoted_at)).date()):
        found.append(_validation_flips(frozen, judge.round, judge.name).assign(week=week))
    queue = REVIEW_QUEUE.with_round.stack(found).drop_duplicates([*CELL, "text", "reason"])
    queue = queue.sort_values([*CELL, "reason"], ignore_index=True)
    path = study.warehouse / "review_queue" / f"{week}.parquet"
    write_table(path, REVIEW_QUEUE.with_round.to_arrow(queue))
    return queue


def is_thin(passes: pd.DataFrame) -> pd.Series:
    """Too few words, or the same words for many different drafts."""
    rationales = passes["rationale"].fillna("").astype(object)
    drafts_sharing = passes["text"].groupby([passes["criterion"], rationales]).transform("nunique")
    return (rationales.map(_words) < FEWEST_WORDS) | (drafts_sharing >= BOILERPLATE_DRAFTS)


def as_sheet(queue: pd.DataFrame) -> pd.DataFrame:
    """One line per draft and criterion, with all its reasons."""
    reasons = queue.groupby([*CELL, "text"])["reason"].transform(", ".join)
    sheet = queue.assign(queued_for=reasons).drop_duplicates([*CELL, "text"]).drop(columns="reason")
    return sheet.rename(columns={"label": "judge_label", "rationale": "judge_rationale"})


def _words(rationale: str) -> float:
    spaced, unspaced = UNSPACED.subn(" ", rationale)
    words = sum(any(map(str.isalnum, word)) for word in spaced.split())
    return words + unspaced / UNSPACED_CHARACTERS_PER_WORD


def _validation_flips(frozen: Frozen, round_name: str, candidate: str) -> pd.DataFrame:
    """Held-out drafts on which the judge wavered: they show where the rubric is unclear."""
    judgments = frozen.published_frame(round_name, JUDGMENTS)
    own = judgments[judgments["candidate"] == candidate]
    flips = own[own.groupby(CELL)["label"].transform("nunique") > 1].drop_duplicates(CELL)
    texts = flips.merge(frozen.published_frame(round_name, DRAFTS), on="row_id")
    return texts.assign(round=round_name, reason="flipped", held_out=True)
