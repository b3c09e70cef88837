"""Streams drafts through a judge, a batch at a time, and keeps the scores."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judge_pipeline.inputs.drafts import columns_of, read_drafts
from judge_pipeline.judging.budget import Account, Budget, Quote
from judge_pipeline.judging.judge import Judge, plain_questions
from judge_pipeline.judging.kinds import live_judge
from judge_pipeline.judging.language_model import LanguageModel
from judge_pipeline.judging.requests import identity
from judge_pipeline.judging.rules import GroupSizes, group_sizes
from judge_pipeline.production import routing
from judge_pipeline.production.judge_in_use import ProductionJudge
from judge_pipeline.sampling.units import shuffle_key
from judge_pipeline.storage.files import digest, now
from judge_pipeline.storage.parquet import add_segment, find_in_segments
from judge_pipeline.storage.scores import scores_folder
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.judging import QUESTIONS
from judge_pipeline.tables.production import SCORES

BATCH_ROWS = 10_000
REPEATS = 3
# These say how a model is reached and billed, not how it judges, so the study may change them.
OPERATIONAL = ("api_key_env", "concurrency", "price", "timeout")


class Survey(NamedTuple):
    drafts: int
    quote: Quote


class Batch(NamedTuple):
    """Drafts in file order, and their scores; `key` joins the two."""

    drafts: pd.DataFrame
    scores: pd.DataFrame


def monday_of(day: date) -> str:
    return str(day - timedelta(days=day.weekday()))


@dataclass
class Scoring:
    """`survey` must come before `batches`.

    `training` is what a classifier learns from. With `new_only`, the scores of an earlier judge
    in use stand, so that a promotion does not pay for a whole inbox again.
    """

    study: Study
    judge: ProductionJudge
    training: pd.DataFrame
    files: Sequence[Path]
    new_only: bool = False
    _sizes: dict[Path, GroupSizes] = field(default_factory=dict)

    def survey(self) -> Survey:
        """Reads every file through, so that a bad row or a short budget is found before a call."""
        rows, quote = 0, Quote()
        counted: set[str] = set()
        for path in self.files:
            self._sizes[path] = Counter()
            if any(rule.max_per_group for rule in self.judge.rules.values()):
                for drafts in self._read(path):
                    self._sizes[path].update(group_sizes(drafts))
            for drafts in self._drafts(path):
                rows += len(drafts)
                if isinstance(self._asked, LanguageModel):
                    new = self._unscored(drafts, self._stored(drafts))
                    quote = quote.plus(self._asked.quote(self._questions(new), counted))
        return Survey(rows, quote)

    def batches(self) -> Iterator[Batch]:
        """Each is stored before it is handed on. Drafts already scored cost nothing."""
        for path in self.files:
            for drafts in self._drafts(path):
                stored = self._stored(drafts)
                new = self._unscored(drafts, stored)
                if len(new):
                    scores = self._score(new, self._sizes[path])
                    add_segment(scores_folder(self.study), scores)
                    stored = pa.concat_tables([stored, scores], promote_options="default")
                yield Batch(drafts, stored.to_pandas())

    @cached_property
    def budget(self) -> Budget:
        replies = self.study.warehouse / "replies" / "scoring"
        return Budget("budget.scoring", self.study.settings.budget.scoring, [replies], now()[:7])

    @cached_property
    def _asked(self) -> Judge:
        judge, candidate = self.judge, self.study.located(self.judge.candidate)
        today = self.study.settings.candidates.get(judge.name)
        if today and identity(today) == identity(candidate):
            changes = {key: value for key in OPERATIONAL if (value := getattr(today, key))}
            candidate = candidate.model_copy(update=changes)
        replies, locks = self.budget.roots[0], self.study.locks
        account = Account(judge.round, "scoring", replies, locks, self.budget)
        return live_judge(judge.name, candidate, judge.prompt, account, lambda: self.training)

    @cached_property
    def _version(self) -> str:
        training = self.training.to_json() if self.judge.candidate.classifier else None
        return digest([self.judge.model_dump(exclude={"promoted_at"}), training])

    def _read(self, path: Path) -> Iterator[pd.DataFrame]:
        return read_drafts(path, columns_of(path, self.study.settings.data.archive), BATCH_ROWS)

    def _drafts(self, path: Path) -> Iterator[pd.DataFrame]:
        for drafts in self._read(path):
            fields = [drafts[name] for name in ("row_id", "text", "format", "reference", "group")]
            keys = [
                digest(repr((*row, self._sizes[path][row[4], row[2]])).encode())
                for row in zip(*fields, strict=True)
            ]
            yield drafts.assign(key=keys)

    def _stored(self, drafts: pd.DataFrame) -> pa.Table:
        found = find_in_segments(scores_folder(self.study), drafts["key"].tolist())
        empty = SCORES.with_round.schema.empty_table()
        wanted = pc.field("in_use") if self.new_only else pc.field("judge") == self._version
        return pa.concat_tables([empty, *found], promote_options="default").filter(wanted)

    def _unscored(self, drafts: pd.DataFrame, stored: pa.Table) -> pd.DataFrame:
        """Keyed by content, since two files, or two lines of one, may use the same id."""
        new = drafts[~drafts["key"].isin(stored["key"].unique().to_pylist())].drop_duplicates("key")
        return new.assign(own_id=new["row_id"], row_id=new["key"])

    def _questions(self, drafts: pd.DataFrame) -> pd.DataFrame:
        share = self.study.settings.production.repeat_share
        sample = drafts[shuffle_key(drafts["text"], "repeats") / 2.0**64 < share]
        repeats = plain_questions(sample, REPEATS)
        return QUESTIONS.stack([plain_questions(drafts), repeats[repeats["run_index"] > 1]])

    def _score(self, drafts: pd.DataFrame, sizes: GroupSizes) -> pa.Table:
        answers = asyncio.run(self._asked.answer(self._questions(drafts)))
        rows = routing.scores(self.judge, drafts, answers, sizes)
        moment = datetime.now(UTC).replace(tzinfo=None)
        rows = rows.assign(
            row_id=rows["own_id"],
            round=self.judge.round,
            week=monday_of(moment.date()),
            candidate=self.judge.name,
            judge=self._version,
            in_use=self.judge.promoted_at is not None,
            scored_at=moment,
        )
        return SCORES.with_round.to_arrow(rows)
