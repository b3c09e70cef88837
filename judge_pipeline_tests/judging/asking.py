"""Asks a model as the pipeline does, without a study round it."""

import asyncio

import pandas as pd

from judge_pipeline.judging.budget import Account, Budget
from judge_pipeline.judging.judge import plain_questions
from judge_pipeline.judging.language_model import LanguageModel
from judge_pipeline.judging.prompt import JudgePrompt
from judge_pipeline.judging.store import payments
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.rubric import Criterion

MARKER = "marker/7f3a9c-not-a-real-key"
CLARITY = Criterion.model_validate(
    {
        "question": "Is it clear?",
        "decision": "Whether it goes on.",
        "kind": "checkable",
        "anchors": {"pass": "Yes.", "borderline": "Nearly.", "fail": "No."},
        "floor": 0.8,
    }
)


def questions(drafts=1, runs=1):
    ids = [f"d{number}" for number in range(drafts)]
    rows = {"row_id": ids, "text": [f"Draft {id_}" for id_ in ids]}
    return plain_questions(pd.DataFrame(rows).assign(format=None, reference=None), runs)


class Asker:
    """Input costs $1,000 a million tokens and output $2,000, so a usual reply costs $0.14."""

    def __init__(self, folder, model, url):
        self.folder = folder
        self.fields = {"model": model, "api_base": url, "price": {"input": 1000, "output": 2000}}

    def judge(self, limit=1000, temperature=0, **fields):
        prompt = JudgePrompt(
            instructions="Judge it.",
            voice_guide="",
            criteria={"clarity": CLARITY},
            examples=(),
            temperature=temperature,
        )
        budget = Budget("budget.round", limit, [self.folder / "replies"])
        account = Account("2027-Q1", "holdout", budget.roots[0], self.folder / "locks", budget)
        return LanguageModel("one", Candidate(**self.fields | fields), prompt, account)

    def __call__(self, drafts=1, runs=1, **fields):
        return asyncio.run(self.judge(**fields).answer(questions(drafts, runs)))

    def one(self, **fields):
        return self(**fields).iloc[0]

    def costs(self):
        return payments([self.folder / "replies"])["cost"].to_pylist()
