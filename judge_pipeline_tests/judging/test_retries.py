import asyncio
import time
from contextlib import suppress
from email.utils import formatdate

import pytest

from judge_pipeline.judging import retries
from judge_pipeline.judging.retries import Throttle, pause_after
from judge_pipeline.judging.transport import CallError
from judge_pipeline_tests.judging.provider import chat, fault


def test_the_waits_of_a_rate_limit_vary_and_outlast_a_minute():
    totals = {
        sum(pause_after(CallError(429, ""), attempt, True) for attempt in range(1, 10))
        for _ in range(20)
    }
    assert len(totals) == 20 and min(totals) >= 60 and max(totals) <= 90


def test_retry_after_may_be_a_date_and_nonsense_is_ignored():
    date = formatdate(time.time() + 30, usegmt=True)
    assert CallError(429, "", date).wait == pytest.approx(30, abs=2)
    assert CallError(429, "", "soon").wait is None


def test_the_limit_falls_on_sustained_429s_only_and_recovers(monkeypatch):
    throttle = Throttle(16)

    async def answer(*statuses):
        for status in statuses:
            with suppress(CallError):
                async with throttle:
                    if status != 200:
                        raise CallError(status, "")
        return throttle.limit

    assert asyncio.run(answer(*[429, 500, 200] * 20)) == 16
    assert asyncio.run(answer(*[429] * 30, 200)) == 1
    monkeypatch.setattr(retries, "RECOVERY_SECONDS", -1)
    assert asyncio.run(answer(*[200] * 10)) == 16


def test_a_call_that_keeps_losing_its_turn_to_others_does_not_end_the_run(asker, provider):
    turns = iter(range(15))

    def unfair(sent):
        is_unlucky = "Draft d1\n" in sent.body["messages"][1]["content"]
        return fault(429) if is_unlucky and next(turns, None) is not None else chat()

    provider.will(unfair)
    assert set(asker("openai/judge")(drafts=200, concurrency=2)["status"]) == {"ok"}
    assert len(provider.sent) == 215
