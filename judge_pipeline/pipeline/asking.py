"""Brings the candidates' steps up to date: the only steps that can cost money."""

import asyncio
from collections.abc import Sequence
from functools import partial, reduce
from math import ceil

import pandas as pd

from judge_pipeline.decision.early_stop import clearly_failed
from judge_pipeline.errors import BadInputError, IncompleteError, PipelineError
from judge_pipeline.judging.budget import Quote
from judge_pipeline.judging.judge import Judge
from judge_pipeline.judging.kinds import live_judge
from judge_pipeline.judging.language_model import LanguageModel
from judge_pipeline.judging.recorded import RecordedJudge
from judge_pipeline.judging.transport import api_key
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.step import Judging, Noted
from judge_pipeline.study.candidates import slug
from judge_pipeline.tables.evidence import EXAMPLES
from judge_pipeline.tables.judging import ANSWERS, QUESTIONS

ROWS_BETWEEN_LOOKS = 25


def quotes(engine: Engine) -> dict[Judging, Quote]:
    """The calls that each model still needs in this round, as far as can be known."""
    stale = engine.out_of_date()
    counted: set[str] = set()
    found, stopped = {}, set()
    for step in (engine.steps[name] for name in stale):
        if isinstance(step, Judging) and engine.round.settings.candidates[step.candidate].model:
            judge = _judge(engine, step)
            assert isinstance(judge, LanguageModel)
            questions = _questions(engine, step, stale=stale[step.name].waits)
            if asyncio.run(_stop_early(engine, step, judge.from_store(), questions)):
                stopped.add(step.candidate)
            if step.candidate not in stopped:
                found[step] = judge.quote(questions, counted)
    return {step: quote for step, quote in found.items() if quote.calls}


def total(quoted: dict[Judging, Quote]) -> Quote:
    return reduce(Quote.plus, quoted.values(), Quote())


def ask(engine: Engine, steps: Sequence[Judging], may_spend: bool = True) -> None:
    """Runs the steps side by side. If some fail, the rest are finished and stored first."""
    candidates = engine.round.settings.candidates
    models = [step for step in steps if candidates[step.candidate].model]
    # These come first and alone: their work would stall the event loop and skew latencies.
    failures = _gather(engine, [step for step in steps if step not in models])
    if models and not any(isinstance(error, BadInputError) for error in failures.values()):
        _approve(engine, may_spend)
        failures |= _gather(engine, models)
    if failures:
        lines = [f"{name}: {error}" for name, error in failures.items()]
        if all(isinstance(error, BadInputError) for error in failures.values()):
            raise BadInputError(*lines)
        lines.append("No verdict is published from part of the data. Every paid reply is kept.")
        raise IncompleteError("\n".join(lines))


def _approve(engine: Engine, may_spend: bool) -> None:
    quoted = quotes(engine)
    if quoted and not may_spend:
        raise IncompleteError(f"{total(quoted).calls:,} calls are needed; this run may make none.")
    for name in dict.fromkeys(step.candidate for step in quoted):
        api_key(engine.round.settings.candidates[name])
    engine.round.budget.approve(total(quoted))


def _gather(engine: Engine, steps: Sequence[Judging]) -> dict[str, PipelineError]:
    async def one(step: Judging) -> None:
        engine.keep(step, await _answers(engine, step))

    async def all_of_them() -> list[BaseException | None]:
        return await asyncio.gather(*map(one, steps), return_exceptions=True)

    failures = {}
    for step, error in zip(steps, asyncio.run(all_of_them()), strict=True):
        if isinstance(error, PipelineError):
            failures[step.candidate] = error
        elif error:
            raise error
    return failures


async def _answers(engine: Engine, step: Judging) -> Noted:
    questions = _questions(engine, step)
    if questions.empty:
        return Noted(ANSWERS.frame(), [])
    judge = _judge(engine, step)
    if partial_run := await _stop_early(engine, step, judge, questions):
        return partial_run
    answers = await judge.answer(questions)
    is_untrained = "training_labels" in step.needs and answers.empty and step.purpose == "holdout"
    note = f"{step.candidate} was not run: no working draft is labelled for it to learn from."
    return Noted(answers, [note] if is_untrained else [])


async def _stop_early(
    engine: Engine, step: Judging, judge: Judge, questions: pd.DataFrame
) -> Noted | None:
    """The first run so far, as soon as it shows that the judge has failed."""
    if not step.may_stop:
        return None
    drafts, gold = engine.frame("drafts"), engine.frame("gold_labels")
    holdout = drafts["row_id"][drafts["split"] == "holdout"]
    gold = gold[gold["row_id"].isin(holdout)]
    first = questions[(questions["run_index"] == 1) & questions["row_id"].isin(holdout)]
    looks = ceil(len(first) / ROWS_BETWEEN_LOOKS)
    answers = ANSWERS.frame()
    for start in range(0, len(first), ROWS_BETWEEN_LOOKS):
        more = await judge.answer(first.iloc[start : start + ROWS_BETWEEN_LOOKS])
        if more.empty:
            break
        answers = ANSWERS.stack([answers, more])
        if clearly_failed(engine.round.settings, drafts, gold, answers, looks):
            note = (
                f"{answers['candidate'].iloc[0]} had clearly failed after "
                f"{answers['row_id'].nunique()} of {len(first)} drafts and was stopped early: "
                "its figures are partial, and it was not probed."
            )
            return Noted(answers, [note])
    return None


def _questions(engine: Engine, step: Judging, stale: Sequence[str] = ()) -> pd.DataFrame:
    """The step's questions, if its candidate takes part. `stale` steps cannot say so yet."""
    own_runs = f"holdout_runs/{slug(step.candidate)}"
    if "tiebreak_plan" in step.needs:
        is_known = "tiebreak_plan" not in stale
        takes_part = is_known and step.candidate in set(engine.frame("tiebreak_plan")["candidate"])
    elif own_runs in step.needs and own_runs not in stale:
        # Notes on a candidate's holdout runs say that it was stopped, or never started.
        stamp = engine.partitions.stamp(own_runs)
        takes_part = stamp is not None and not stamp.notes
    else:
        takes_part = True
    return engine.frame(step.questions) if takes_part else QUESTIONS.frame()


def _judge(engine: Engine, step: Judging) -> Judge:
    round_, name = engine.round, step.candidate
    candidate = round_.study.located(round_.settings.candidates[name])
    prompt = round_.prompt(engine.frame("examples") if candidate.model else EXAMPLES.frame())
    if not candidate.recorded:
        training = partial(engine.frame, "training_labels")
        judge = live_judge(name, candidate, prompt, round_.account(step.purpose), training)
        return engine.trained.setdefault(name, judge) if candidate.classifier else judge
    required: frozenset[str] = frozenset()
    if step.purpose == "holdout" and not candidate.retired:
        drafts = engine.frame("drafts")
        required = frozenset(drafts["row_id"][drafts["split"] == "holdout"])
    return RecordedJudge(name, round_.data.recorded(name), prompt, required)
