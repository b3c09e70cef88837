"""A judge whose labels were made elsewhere."""

from dataclasses import dataclass

import pandas as pd

from judge_pipeline.judging.judge import listed
from judge_pipeline.judging.prompt import JudgePrompt
from judge_pipeline.tables.judging import ANSWERS

CALL_KEY = ["row_id", "condition", "run_index"]
MEASURES = ["input_tokens", "output_tokens", "latency_ms"]


@dataclass
class RecordedJudge:
    """A draft in `required` that the records lack counts as a reply without labels."""

    name: str
    records: pd.DataFrame
    prompt: JudgePrompt
    required: frozenset[str] = frozenset()

    async def answer(self, questions: pd.DataFrame) -> pd.DataFrame:
        """Gives every run that the records hold, however many the questions ask for."""
        cells = pd.DataFrame(
            [
                (question.row_id, question.condition, criterion)
                for question in listed(questions[questions["run_index"] == 1])
                for criterion in self.prompt.form(
                    question.condition, question.format, question.only
                ).criteria
            ],
            columns=["row_id", "condition", "criterion"],
        )
        calls = self._calls()
        unanswered = sorted(self.required - set(calls["row_id"][calls["condition"] == "plain"]))
        blanks = pd.DataFrame({"row_id": unanswered, "condition": "plain", "run_index": 1})
        calls = pd.concat([calls, blanks]) if unanswered else calls
        labels = self.records[[*CALL_KEY, "criterion", "label", "rationale"]]
        answers = cells.merge(calls).merge(labels, how="left")
        has_label = answers.groupby(CALL_KEY)["label"].transform("count") > 0
        inferred = has_label.map({True: "ok", False: "invalid"})
        status = answers["status"].where(answers["status"].notna(), inferred)
        return ANSWERS.conform(answers.assign(candidate=self.name, status=status))

    def _calls(self) -> pd.DataFrame:
        """A file repeats a call's tokens and time on each of its lines, or gives them once."""
        by_call = self.records.groupby(CALL_KEY, as_index=False)
        return by_call[[*MEASURES, "status"]].first()
