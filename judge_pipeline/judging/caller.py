"""Makes one candidate's calls: concurrently, within the budget, and storing each reply."""

import asyncio
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from judge_pipeline.errors import BadInputError, IncompleteError, PipelineError
from judge_pipeline.judging.budget import Account
from judge_pipeline.judging.prices import dollars
from judge_pipeline.judging.replies import Reply, from_completion
from judge_pipeline.judging.requests import Request
from judge_pipeline.judging.retries import Throttle, pause_after
from judge_pipeline.judging.store import ReplyStore
from judge_pipeline.judging.transport import (
    CallError,
    Send,
    TimedOutError,
    UnsentError,
    connect,
    key_advice,
    redact,
    secrets,
)
from judge_pipeline.study.candidates import Candidate, Price

LONGEST_DETAIL = 400
FILTERED_OUT: Mapping[str, Any] = {"choices": [{"finish_reason": "content_filter"}]}


@dataclass
class Caller:
    name: str
    candidate: Candidate
    price: Price
    store: ReplyStore
    account: Account
    _dearest: float = 0
    _failure: BaseException | None = None
    _stopped: asyncio.Event = field(init=False)

    def __post_init__(self) -> None:
        self._throttle = Throttle(self.candidate.concurrency)
        self._secrets = secrets(self.candidate)

    async def settle(self, requests: Sequence[Request], on_done: Callable[[], object]) -> None:
        """Adds replies to each request until it is settled. Calls in flight always finish."""
        self._stopped, self._failure = asyncio.Event(), None
        queue = iter(requests)
        async with connect(self.candidate) as send:
            # Candidates started together all get this far before any clock starts, so that one's
            # import of LiteLLM never counts towards another's latency or timeout.
            await asyncio.sleep(0)
            if not self._throttle.served:
                # Alone, the first call finds a wrong key or model, and fills the prefix cache.
                await self._work(send, islice(queue, 1), on_done)
            workers = range(min(self.candidate.concurrency, len(requests)))
            await asyncio.gather(*(self._work(send, queue, on_done) for _ in workers))
        if self._failure:
            raise self._failure

    async def _work(
        self, send: Send, queue: Iterator[Request], on_done: Callable[[], object]
    ) -> None:
        try:
            for request in queue:
                while not request.settled:
                    await self._buy_reply(send, request)
                on_done()
        except (PipelineError, OSError) as error:
            self._failure = self._failure or error
            self._stopped.set()

    async def _buy_reply(self, send: Send, request: Request) -> None:
        failures, served = 0, self._throttle.served
        while error := await self._attempt(send, request):
            # A rate limit that lets other calls through is a queue, not an outage.
            is_queued = error.status == 429 and self._throttle.served > served
            failures, served = 1 if is_queued else failures + 1, self._throttle.served
            pause = pause_after(error, failures, reached=served > 0)
            if pause is None:
                raise self._giving_up(error, failures)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), pause)

    async def _attempt(self, send: Send, request: Request) -> CallError | None:
        """The error is returned, so that its text, which may quote a key, is chained to nothing."""
        estimate, budget = request.estimate(self.price), self.account.budget
        try:
            async with self._throttle:
                held = await budget.reserve(max(estimate, self._dearest))
                try:
                    if self._failure:
                        raise self._failure
                    self._keep(request, await self._ask(send, request.body()), estimate)
                finally:
                    budget.release(held)
        except CallError as error:
            return error
        return None

    async def _ask(self, send: Send, body: dict[str, Any]) -> Reply:
        started, limit = time.perf_counter(), self.candidate.timeout
        try:
            async with asyncio.timeout(limit):
                completion = await send(body)
        except TimeoutError:
            raise TimedOutError(None, f"nothing came in {limit:g} s, its `timeout`") from None
        except CallError as error:
            if not error.is_refusal:
                raise
            completion = FILTERED_OUT
        try:
            reply = from_completion(completion, round((time.perf_counter() - started) * 1000, 2))
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            raise CallError(200, f"not a completion: {completion}") from None
        return Reply._make(redact(x, self._secrets) if isinstance(x, str) else x for x in reply)

    def _keep(self, request: Request, reply: Reply, estimate: float) -> None:
        cost = dollars(
            self.price,
            reply.input_tokens,
            reply.output_tokens,
            reply.cached_tokens,
            reply.cache_write_tokens,
        )
        charged = estimate if cost is None else cost
        self.store.add(
            reply,
            key=request.key,
            attempt=len(request.replies) + 1,
            candidate=self.name,
            round=self.account.round,
            purpose=self.account.purpose,
            cost=cost,
            charged=charged,
        )
        self.account.budget.charge(charged)
        self._dearest = max(self._dearest, charged)
        request.add(reply)

    def _giving_up(self, error: CallError, attempts: int) -> PipelineError:
        words = "".join(c if c.isprintable() else " " for c in redact(str(error), self._secrets))
        detail = " ".join(words.split())[:LONGEST_DETAIL]
        advice = _advice(self.candidate, error, attempts)
        if isinstance(error, UnsentError):
            return BadInputError(f"{self.candidate.model}: not sent: {detail}\n  {advice}")
        what = f"HTTP {error.status}" if error.status else "no answer"
        return IncompleteError(f"{self.candidate.model}: {what}: {detail}\n  {advice}")


def _advice(candidate: Candidate, error: CallError, attempts: int) -> str:
    text = str(error).lower()
    if error.may_pass:
        wait = f", asked to wait {error.wait:,.0f} s" if error.wait else ""
        return f"Gave up at attempt {attempts}{wait}; run again to resume."
    if error.status in (401, 403) or re.search("api.?key|credential", text):
        return key_advice(candidate)
    if error.status in (402, 429):
        return "Check the account's credit with the provider."
    if "temperature" in text:
        return "If the model refuses a temperature, set prompt.temperature to null."
    if re.search("response_format|schema", text):
        return "A judge must take a JSON schema for its reply. Choose a model or server that does."
    if 300 <= (error.status or 0) < 400:
        return "Redirects are not followed. Give the final address as api_base."
    return "Check its model, api_base and params."
