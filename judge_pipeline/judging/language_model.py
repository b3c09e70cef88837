"""A judge that is a language model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from tqdm import tqdm

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging.budget import Account, Quote
from judge_pipeline.judging.caller import Caller
from judge_pipeline.judging.judge import listed
from judge_pipeline.judging.prices import price_of
from judge_pipeline.judging.prompt import JudgePrompt, Question
from judge_pipeline.judging.requests import Request, identity, requests_for
from judge_pipeline.judging.store import ReplyStore
from judge_pipeline.storage.files import digest
from judge_pipeline.study.candidates import Candidate, Price, slug
from judge_pipeline.tables.judging import ANSWERS


@dataclass
class LanguageModel:
    name: str
    candidate: Candidate
    prompt: JudgePrompt
    account: Account

    async def answer(self, questions: pd.DataFrame) -> pd.DataFrame:
        """Calls only for what is not stored. A retired model gives what is stored, and no more."""
        asked = listed(questions)
        requests = requests_for(self.candidate, self.prompt, asked)
        if self._unsettled(requests):
            async with self._store.writing():
                # Another process may have paid for some while this one waited.
                await self._call(self._unsettled(requests))
        rows = [row for pair in zip(asked, requests, strict=True) for row in self._rows(*pair)]
        return ANSWERS.conform(pd.DataFrame(rows, columns=ANSWERS.schema.names, dtype=object))

    def quote(self, questions: pd.DataFrame, counted: set[str] | None = None) -> Quote:
        """What `answer` would spend. `counted` collects keys, so that none is quoted twice."""
        counted = set() if counted is None else counted
        requests = requests_for(self.candidate, self.prompt, listed(questions))
        new = [request for request in self._unsettled(requests) if request.key not in counted]
        counted.update(request.key for request in new)
        return Quote(len(new), sum(request.estimate(self._price) for request in new))

    def from_store(self) -> "LanguageModel":
        """The same judge, giving only the replies that are paid for already."""
        return replace(self, candidate=self.candidate.model_copy(update={"retired": True}))

    def _unsettled(self, requests: list[Request]) -> list[Request]:
        """Hands each request its stored replies, and returns those that still need a call."""
        wanting = {r.key: r for r in requests if r.template.form.criteria and not r.settled}
        for key, replies in self._store.find(wanting).items():
            for reply in replies[len(wanting[key].replies) :]:
                if not wanting[key].settled:
                    wanting[key].add(reply)
        return [] if self.candidate.retired else [r for r in wanting.values() if not r.settled]

    async def _call(self, requests: list[Request]) -> None:
        title = f"{self.name}: {self.account.purpose}"
        with tqdm(desc=title, total=len(requests), unit="call", leave=False, disable=None) as bar:
            await self._caller.settle(requests, bar.update)

    def _rows(self, question: Question, request: Request) -> Iterator[tuple[Any, ...]]:
        if request.reading is None or not request.settled:
            return
        *_, read, written, cached, cache_written, _ = zip(*request.replies, strict=True)
        call = (
            request.reading.status,
            None if None in read else sum(read),
            None if None in written else sum(written),
            sum(cached),
            sum(cache_written),
            len(request.replies),
            request.replies[-1].latency_ms,
            request.replies[-1].served_by,
        )
        asked = self.name, question.row_id, question.condition, question.run_index
        for criterion in request.template.form.criteria:
            yield *asked, criterion, *request.reading.labels.get(criterion, (None, None)), *call

    @cached_property
    def _price(self) -> Price:
        if price := price_of(self.candidate):
            return price
        raise BadInputError(
            f"study.yaml: candidates.{self.name}: no price is known for {self.candidate.model}. "
            "Give price: {input: ..., output: ...} in dollars per million tokens (0 is a price)."
        )

    @cached_property
    def _store(self) -> ReplyStore:
        name = f"{slug(self.candidate.model or '')[-40:]}-{digest(identity(self.candidate))[:8]}"
        root = self.account.replies
        lock = self.account.locks / f"{root.parent.name}-{root.name}-{name}.lock"
        return ReplyStore(root / name, lock)

    @cached_property
    def _caller(self) -> Caller:
        return Caller(self.name, self.candidate, self._price, self._store, self.account)
