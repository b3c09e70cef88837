"""Makes the judge that a candidate describes."""

from collections.abc import Callable

import pandas as pd

from judge_pipeline.judging.budget import Account
from judge_pipeline.judging.classifier import Classifier
from judge_pipeline.judging.judge import Judge
from judge_pipeline.judging.language_model import LanguageModel
from judge_pipeline.judging.prompt import JudgePrompt
from judge_pipeline.study.candidates import Candidate


def live_judge(
    name: str,
    candidate: Candidate,
    prompt: JudgePrompt,
    account: Account,
    training: Callable[[], pd.DataFrame],
) -> Judge:
    """A judge that can take any draft, as a recorded one cannot."""
    if candidate.classifier:
        return Classifier(name, candidate, prompt, training())
    return LanguageModel(name, candidate, prompt, account)
