"""A judge that is trained on the working pool: text features, then one linear head a criterion."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd

from judge_pipeline.judging.prompt import JudgePrompt
from judge_pipeline.sampling.units import shuffle_key, unit_ids
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.tables.judging import ANSWERS

FOLDS = 5
EVIDENCE = 4  # a label's weight against the penalty, which scikit-learn's releases name differently


class Features(Protocol):
    def fit_transform(self, texts: list[str]) -> Any: ...

    def transform(self, texts: list[str]) -> Any: ...


@dataclass
class Classifier:
    """A draft that it was trained on is judged by heads that never saw it or its group."""

    name: str
    candidate: Candidate
    prompt: JudgePrompt
    training: pd.DataFrame

    async def answer(self, questions: pd.DataFrame) -> pd.DataFrame:
        """It reads the text alone, so of the probes it can take only padding."""
        asked = questions[questions["condition"].isin(["plain", "padded"])]
        if asked.empty or self.training.empty:
            return ANSWERS.frame()
        verdicts = self._predict(pd.Series(asked["text"].unique()))
        answers = asked.merge(verdicts, on="text")
        applies = [
            self.prompt.criteria[criterion].applies_to(format_)
            for criterion, format_ in zip(answers["criterion"], answers["format"], strict=True)
        ]
        return ANSWERS.conform(answers[applies].assign(candidate=self.name, status="ok"))

    def _predict(self, texts: pd.Series) -> pd.DataFrame:
        folds = texts.map(self._folds).fillna(FOLDS)  # no fold is left out for a new draft
        parts = []
        for fold, group in texts.groupby(folds.astype(int)):
            heads = self._heads_without(int(str(fold)))
            started = time.perf_counter()
            features = self._features[0].transform(group.tolist())
            verdicts = pd.concat(
                _verdicts(heads.get(name), features).assign(text=group.to_numpy(), criterion=name)
                for name in self.prompt.criteria
            )
            elapsed_ms = (time.perf_counter() - started) * 1000
            parts.append(verdicts.assign(latency_ms=elapsed_ms / len(group)))
        return pd.concat(parts)

    def _heads_without(self, fold: int) -> dict[str, Any]:
        if fold not in self._heads:
            kept = self.training[self.training["text"].map(self._folds) != fold]
            self._heads[fold] = {
                str(name): _fit(
                    self._features[1][self._folds.index.get_indexer(pd.Index(rows["text"]))], rows
                )
                for name, rows in kept.groupby("criterion")
            }
        return self._heads[fold]

    @cached_property
    def _heads(self) -> dict[int, dict[str, Any]]:
        return {}

    @cached_property
    def _folds(self) -> pd.Series:
        """The fold of each training text."""
        drafts = self.training.drop_duplicates("text")
        folds = shuffle_key(pd.Series(unit_ids(drafts).astype(str)), "folds") % FOLDS
        return pd.Series(folds.astype(int), index=drafts["text"].to_numpy())

    @cached_property
    def _features(self) -> tuple[Features, Any]:
        """The feature maker, which sees no label, and the features of the training texts."""
        maker = _feature_maker(self.candidate)
        return maker, maker.fit_transform(self._folds.index.tolist())


def _feature_maker(candidate: Candidate) -> Features:
    if candidate.classifier == "encoder":
        from judge_pipeline.judging.encoder import Encoder

        return Encoder(candidate.encoder)
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Characters, not words, so that unspaced scripts work too.
    ngrams: Features = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True, max_features=100_000
    )
    return ngrams


def _fit(features: Any, labels: pd.DataFrame) -> Any:
    from sklearn.dummy import DummyClassifier
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    is_varied = labels["label"].nunique() > 1
    head = LogisticRegression(max_iter=500) if is_varied else DummyClassifier()
    with threadpool_limits(1):  # On matrices this small, threads only get in each other's way.
        return head.fit(features, labels["label"], sample_weight=EVIDENCE * labels["share"])


def _verdicts(head: Any, features: Any) -> pd.DataFrame:
    if head is None:
        reason = "No working draft is labelled on this criterion."
        return pd.DataFrame({"label": None, "rationale": reason}, index=range(features.shape[0]))
    chances = head.predict_proba(features)
    rationales = [f"Probability {chance:.2f}." for chance in chances.max(axis=1)]
    return pd.DataFrame({"label": head.classes_[np.argmax(chances, 1)], "rationale": rationales})
