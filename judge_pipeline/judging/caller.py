"""Makes one candidate's calls: concurrently, within the budget, and storing each reply."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any

from judge_pipeline.errors import IncompleteError, PipelineError
from judge_pipeline.judging.budget import Account
from judge_pipeline.judging.prices import dollars
from judge_pipeline.judging.replies import Reply, from_completion
from judge_pipeline.judging.requests import Request
from judge_pipeline.judging.retries import Throttle, pause_after
from judge_pipeline.judging.store import ReplyStore
from judge_pipeline.judging.transport import CallError, Send, connect, redact, secrets
from judge_pipeline.study.candidates import Candidate, Price

LONGEST_DETAIL = 400


@dataclass
class Caller:
    name: str
    candidate: Candidate
    price: Price
    store: ReplyStore
    account: Account
    _reached: bool = False
    _dearest: float = 0
    _failure: BaseException | None = None
    _stopped: asyncio.Event = field(init=False)

    def __post_init__(self) -> None:
        self._throttle = Throttle(self.candidate.concurrency)
        self._secrets = secrets(self.candidate)

    async def settle(self, requests: Sequence[Request], on_done: Callable[[], object]) -> None:
        """Adds replies to each request until it is settled. Calls in flight always finish."""
        self._stopped = asyncio.Event()
        queue = iter(requests)
        async with connect(self.candidate) as send:
            if not self._reached:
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
        estimate = request.estimate(self.price)
        for attempt in count(1):
            try:
                async with self._throttle.slot():
                    if self._failure:
                        raise self._failure
                    with self.account.budget.reserving(max(estimate, self._dearest)):
                        reply = await self._attempt(send, request.body())
                        self._keep(request, reply, estimate)
                return
            except CallError as error:
                pause = pause_after(error, attempt, self._reached)
                if pause is None:
                    raise IncompleteError(self._explain(error, attempt)) from None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), pause)

    async def _attempt(self, send: Send, body: dict[str, Any]) -> Reply:
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self.candidate.timeout):
                completion = await send(body)
        except TimeoutError:
            raise CallError(408, f"no reply in {self.candidate.timeout:g} s (`timeout`)") from None
        try:
            reply = from_completion(completion, round((time.perf_counter() - started) * 1000, 2))
        except (AttributeError, KeyError, TypeError):
            raise CallError(502, f"not a chat completion: {completion}") from None
        self._reached = True
        return reply._replace(content=redact(reply.content, self._secrets))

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

    def _explain(self, error: CallError, attempts: int) -> str:
        detail = " ".join(redact(str(error), self._secrets).split())[:LONGEST_DETAIL]
        what = f"HTTP {error.status}" if error.status else "no connection"
        if error.status in (401, 403):
            advice = f"Check the key in {self._key_variable()}."
        elif error.may_pass:
            advice = f"Gave up at attempt {attempts}; run again to resume."
        elif "temperature" in detail:
            advice = "If the model refuses a temperature, set prompt.temperature to null."
        else:
            advice = "Check its model, api_base and params."
        return f"{self.candidate.model}: {what}: {detail}\n  {advice}"

    def _key_variable(self) -> str:
        if self.candidate.api_key_env:
            return self.candidate.api_key_env
        provider, slash, _ = (self.candidate.model or "").partition("/")
        if self.candidate.api_base or not slash:
            return "a variable, and name that variable in api_key_env (none is named)"
        return f"{provider.upper()}_API_KEY, or name another variable in api_key_env"
