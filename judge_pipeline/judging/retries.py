"""The one retry layer, and a limit on calls in flight that follows the provider's."""

import asyncio
import math
import random
import time
from collections import deque

from judge_pipeline.judging.transport import CallError, TimedOutError

ATTEMPTS = 10
ATTEMPTS_IF_NEVER_REACHED = 6
ATTEMPTS_IF_TIMED_OUT = 4
FIRST_WAIT_SECONDS = 0.25
LONGEST_BACK_OFF_SECONDS = 15
LONGEST_RETRY_AFTER_SECONDS = 120
SUSTAINED_REFUSALS = 3
RECOVERY_SECONDS = 2


def pause_after(error: CallError, attempt: int, reached: bool) -> float | None:
    """Seconds to wait after the failed `attempt` (from 1), or None to give up."""
    if not error.may_pass or attempt >= _most_attempts(error, reached):
        return None
    if error.wait:
        too_long = error.wait > LONGEST_RETRY_AFTER_SECONDS
        return None if too_long else error.wait * random.uniform(1, 1.25)
    # Rate limits are mostly by the minute, so their waits start longer and add up to one.
    doublings = attempt + 1 if error.status == 429 else attempt - 1
    back_off = min(FIRST_WAIT_SECONDS * 2.0**doublings, LONGEST_BACK_OFF_SECONDS)
    return back_off * random.uniform(2 / 3, 1)


def _most_attempts(error: CallError, reached: bool) -> int:
    if isinstance(error, TimedOutError):
        return ATTEMPTS_IF_TIMED_OUT
    return ATTEMPTS if reached or error.status else ATTEMPTS_IF_NEVER_REACHED


class Throttle:
    """`async with` it holds one of `limit` slots.

    The limit narrows by one for each 429 in an unbroken series of them, and widens again with time.
    """

    def __init__(self, most: int) -> None:
        self.limit = self._most = most
        self.served = self._in_flight = self._refusals = 0
        self._changed_at = 0.0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def __aenter__(self) -> None:
        if self._in_flight < self.limit:
            self._in_flight += 1
        else:
            self._waiting.append(asyncio.get_running_loop().create_future())
            await self._waiting[-1]

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None:
            self._served()
        elif isinstance(error, CallError) and error.status == 429:
            self._refused()
        self._in_flight -= 1
        self._admit()

    def _refused(self) -> None:
        self._refusals += 1
        if self._refusals >= SUSTAINED_REFUSALS:
            self._set_limit(self.limit - 1)

    def _served(self) -> None:
        self.served, self._refusals = self.served + 1, 0
        if self.limit < self._most and time.monotonic() - self._changed_at > RECOVERY_SECONDS:
            self._set_limit(math.ceil(self.limit * 1.25))

    def _set_limit(self, limit: int) -> None:
        self.limit, self._changed_at = max(1, min(limit, self._most)), time.monotonic()

    def _admit(self) -> None:
        while self._waiting and self._in_flight < self.limit:
            waiter = self._waiting.popleft()
            if not waiter.cancelled():
                self._in_flight += 1
                waiter.set_result(None)
