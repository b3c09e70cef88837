"""Scores the current prompt on labelled working drafts, so that the holdout is never tuned on."""

import asyncio
from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging import records
from judge_pipeline.judging.budget import Quote
from judge_pipeline.judging.judge import Judge, plain_questions
from judge_pipeline.judging.kinds import live_judge
from judge_pipeline.judging.language_model import LanguageModel
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.preparation import working_drafts
from judge_pipeline.pipeline.running import update
from judge_pipeline.sampling.units import related, shuffled, unit_ids
from judge_pipeline.stats.estimate import Estimate
from judge_pipeline.stats.paired import paired
from judge_pipeline.storage.parquet import read_table, write_table
from judge_pipeline.study.candidates import slug
from judge_pipeline.tables.judging import ANSWERS

CELL = ["row_id", "criterion"]


class Outcome(NamedTuple):
    """One criterion of a try. `change` is paired, against the candidate's last try."""

    criterion: str
    agreement: float
    rows: int
    change: Estimate


class Try(NamedTuple):
    candidate: str
    outcomes: list[Outcome]
    misses: pd.DataFrame
    cost_per_1000: float


def try_prompt(engine: Engine, names: Sequence[str], rows: int) -> tuple[list[Try], Quote]:
    """Each candidate's try, and the calls and dollars that they took in all."""
    round_, settings = engine.round, engine.round.settings
    update(engine, engine.upstream(["examples", "training_labels"]))
    drafts = _drafts(engine, rows)
    questions, prompt = plain_questions(drafts), round_.prompt(engine.frame("examples"))
    account, training = round_.account("try"), partial(engine.frame, "training_labels")
    candidates = {name: round_.study.located(settings.live_candidate(name)) for name in names}
    judges = [live_judge(name, c, prompt, account, training) for name, c in candidates.items()]
    quotes = [judge.quote(questions) for judge in judges if isinstance(judge, LanguageModel)]
    quote, before = reduce(Quote.plus, quotes, Quote()), round_.budget.spent
    round_.budget.approve(quote)
    answers = asyncio.run(_ask_all(judges, questions))
    tries = [_assess(engine, name, drafts, own) for name, own in zip(names, answers, strict=True)]
    return tries, Quote(quote.calls, round_.budget.spent - before)


async def _ask_all(judges: Sequence[Judge], questions: pd.DataFrame) -> list[pd.DataFrame]:
    """One judge's failure is raised only when the others' calls are in."""
    tasks = [asyncio.create_task(judge.answer(questions)) for judge in judges]
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]


def _drafts(engine: Engine, rows: int) -> pd.DataFrame:
    working = working_drafts(engine.round, engine.frame("splits"))
    labelled = working[working["row_id"].isin(engine.frame("gold_labels")["row_id"])]
    unseen = labelled[~related(labelled, engine.frame("examples"))]
    if unseen.empty:
        raise BadInputError(
            "No working draft is labelled, and the holdout is not for tuning. "
            "`judge-pipeline sheets` writes out some to label."
        )
    return shuffled(unseen, "try").head(rows)


def _assess(engine: Engine, name: str, drafts: pd.DataFrame, answers: pd.DataFrame) -> Try:
    gold = engine.frame("gold_labels")
    gold = gold[gold["row_id"].isin(drafts["row_id"])]
    path = engine.round.study.warehouse / "tries" / f"{slug(name)}.parquet"
    last = ANSWERS.from_arrow(read_table(path)) if path.exists() else ANSWERS.frame()
    now = _hits(answers, gold)
    changes = now.merge(_hits(last, gold), on=CELL, suffixes=("", "_before"))
    units = pd.Series(unit_ids(drafts), index=drafts["row_id"])
    outcomes = []
    for criterion, hits in now.groupby("criterion", sort=False)["hit"]:
        both = changes[changes["criterion"] == criterion]
        gains = (both["hit"] - both["hit_before"]).to_numpy(float)
        change = paired(gains, groups=units.loc[both["row_id"]].to_numpy()).interval()
        outcomes.append(Outcome(str(criterion), hits.mean(), len(hits), change))
    golden = gold.groupby(CELL)["label"].agg(" or ".join).rename("gold")
    misses = now[now["hit"] == 0].join(golden, on=CELL).merge(drafts[["row_id", "text"]])
    cost = records.run_records(engine.round.settings, answers)["cost"].mean() * 1000
    write_table(path, ANSWERS.to_arrow(answers))
    return Try(name, outcomes, misses, cost)


def _hits(answers: pd.DataFrame, gold: pd.DataFrame) -> pd.DataFrame:
    """Each answer on a labelled cell, with the share of the gold label that it matches."""
    labelled = answers[[*CELL, "label", "rationale"]].merge(gold[CELL].drop_duplicates())
    matched = labelled.merge(gold[[*CELL, "label", "share"]], how="left")
    return matched.assign(hit=matched["share"].fillna(0))
