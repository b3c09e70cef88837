"""The steps that gather the candidates' answers into the tables that the analysis reads."""

import pandas as pd

from judge_pipeline.analysis import regressions as over_time
from judge_pipeline.decision import tiebreak_plan as tiebreak
from judge_pipeline.judging import records
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Noted
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS
from judge_pipeline.tables.judging import ANSWERS, JUDGMENTS


def tiebreak_plan(
    settings: Settings, drafts: pd.DataFrame, gold_labels: pd.DataFrame, holdout_runs: pd.DataFrame
) -> Noted:
    priced = records.run_records(settings, holdout_runs)
    plan = tiebreak.tiebreak_plan(settings, drafts, gold_labels, holdout_runs, priced)
    note = (
        "The tiebreak drafts could change or settle the choice, but have no labels. "
        "`judge-pipeline sheets` writes them out."
    )
    return Noted(plan, [note] if (plan["labelled"] == 0).any() else [])


def run_records(round_: Round, holdout_runs: pd.DataFrame, tiebreak_runs: pd.DataFrame) -> Noted:
    runs = records.run_records(round_.settings, ANSWERS.stack([holdout_runs, tiebreak_runs]))
    notes = records.unusable_replies(round_.settings, runs)
    if len(tiebreak_runs):
        names = ", ".join(tiebreak_runs["candidate"].unique())
        notes.append(f"The tiebreak drafts were spent on {names}, and count towards the floors.")
        round_.frozen.log_once(round_.name, "tiebreak_spent", notes[-1])
    return Noted(runs, notes)


def judgments(
    settings: Settings,
    drafts: pd.DataFrame,
    holdout_runs: pd.DataFrame,
    tiebreak_runs: pd.DataFrame,
) -> pd.DataFrame:
    return records.judgments(settings, drafts, ANSWERS.stack([holdout_runs, tiebreak_runs]))


def probe_judgments(probe_runs: pd.DataFrame) -> pd.DataFrame:
    return probe_runs


def outcome_judgments(outcome_runs: pd.DataFrame) -> pd.DataFrame:
    return outcome_runs[outcome_runs["run_index"] == 1]


def regressions(
    round_: Round, drafts: pd.DataFrame, gold_labels: pd.DataFrame, judgments: pd.DataFrame
) -> pd.DataFrame:
    previous = None
    if last := round_.last_published:
        tables = DRAFTS, GOLD_LABELS, JUDGMENTS
        previous = over_time.Evidence(*(round_.frozen.published_frame(last, t) for t in tables))
    return over_time.regressions(round_.settings, drafts, gold_labels, judgments, previous)
