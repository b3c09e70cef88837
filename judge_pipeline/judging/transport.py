"""What both ways of reaching a model have in common: the contract, the faults, the key."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, suppress
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

from judge_pipeline.errors import BadInputError
from judge_pipeline.study.candidates import Candidate

SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
SHORTEST_SECRET = 8


class Send(Protocol):
    async def __call__(self, request: dict[str, Any]) -> Mapping[str, Any]:
        """One attempt: a chat completion in OpenAI's shape, or a CallError."""


Connection = AbstractAsyncContextManager[Send]


class CallError(Exception):
    """An attempt that brought no reply. `status` is None when there was no HTTP answer."""

    def __init__(self, status: int | None, detail: str, retry_after: str | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.wait = _seconds(retry_after)

    @property
    def may_pass(self) -> bool:
        """Whether trying again could help."""
        if self.status == 429:
            return "insufficient_quota" not in str(self)
        return self.status is None or self.status in (408, 409) or self.status >= 500


def connect(candidate: Candidate) -> Connection:
    """Each transport is imported only when it is used; LiteLLM takes seconds."""
    if candidate.api_base and (candidate.model or "").startswith("openai/"):
        from judge_pipeline.judging.direct import connect_directly

        return connect_directly(candidate)
    from judge_pipeline.judging.through_litellm import connect_through_litellm

    return connect_through_litellm(candidate)


def api_key(candidate: Candidate) -> str | None:
    if candidate.api_key_env is None:
        return None
    key = os.environ.get(candidate.api_key_env, "").strip()
    if not key or not key.isprintable():
        raise BadInputError(
            f"{candidate.model}: its key variable, {candidate.api_key_env}, is not set to a key."
        )
    return key


def secrets(candidate: Candidate) -> list[str]:
    """Values that must never be shown or stored, should an endpoint echo them."""
    return [
        value.strip()
        for name, value in os.environ.items()
        if (name == candidate.api_key_env or SECRET_VARIABLE.search(name))
        and len(value.strip()) >= SHORTEST_SECRET
    ]


def redact(text: str, hidden: list[str]) -> str:
    for secret in hidden:
        text = text.replace(secret, "[key]")
    return text


def _seconds(retry_after: str | None) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if retry_after:
        with suppress(ValueError):
            return max(0.0, float(retry_after))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
