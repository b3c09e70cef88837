"""The one way to ask a judge, whatever its kind."""

from typing import Protocol

import pandas as pd

from judge_pipeline.judging.prompt import Question
from judge_pipeline.tables.judging import QUESTIONS


class Judge(Protocol):
    async def answer(self, questions: pd.DataFrame) -> pd.DataFrame:
        """The `answers` to those `questions` that a judge of this kind can take."""


def plain_questions(drafts: pd.DataFrame, runs: int = 1) -> pd.DataFrame:
    """Each draft as it is, `runs` times: every draft's first run comes before any second."""
    shown = drafts[["row_id", "text", "format", "reference"]].assign(condition="plain")
    return QUESTIONS.stack(shown.assign(run_index=run + 1) for run in range(runs))


def listed(questions: pd.DataFrame) -> list[Question]:
    columns = (questions[name].tolist() for name in Question._fields)
    return list(map(Question._make, zip(*columns, strict=True)))
