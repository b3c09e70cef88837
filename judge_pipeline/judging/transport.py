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
# Anything shorter is a placeholder or a setting, and may well be a word of an honest reply.
SHORTEST_NAMED_KEY = 8
SHORTEST_OTHER_SECRET = 16
RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')
FILTERED = re.compile(r'"code":\s*"(content_filter|content_policy_violation|invalid_prompt)"')


class Send(Protocol):
    async def __call__(self, request: dict[str, Any]) -> Mapping[str, Any]:
        """One attempt: a chat completion in OpenAI's shape, or a CallError."""


Connection = AbstractAsyncContextManager[Send]


class CallError(Exception):
    """An attempt that brought no reply. `status` is None when there was no HTTP answer."""

    def __init__(self, status: int | None, detail: str, retry_after: str | None = None) -> None:
        super().__init__(detail)
        self.status = status
        in_body = RETRY_DELAY.search(detail)  # where Google gives it
        self.wait = _seconds(retry_after or (in_body[1] if in_body else None))

    @property
    def may_pass(self) -> bool:
        """Whether trying again could help."""
        if self.status == 429:
            return "insufficient_quota" not in str(self)
        return self.status in (None, 200, 408, 409) or (self.status or 0) >= 500

    @property
    def is_refusal(self) -> bool:
        """Whether a content filter stopped this one draft, as Azure's and OpenAI's do."""
        return self.status == 400 and FILTERED.search(str(self)) is not None


class TimedOutError(CallError):
    """The provider may finish the work, and bill it, all the same."""


class UnsentError(CallError):
    """The request could not be made as the study describes it."""

    def __init__(self, detail: str) -> None:
        super().__init__(None, detail)

    @property
    def may_pass(self) -> bool:
        return False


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
    if not (key and key.isascii() and key.isprintable()):
        raise BadInputError(
            f"{candidate.model}: its key variable, {candidate.api_key_env}, is not set to a key."
        )
    return key


def key_advice(candidate: Candidate) -> str:
    """Where this candidate's key comes from."""
    if candidate.api_key_env:
        return f"Check the key in {candidate.api_key_env}."
    if candidate.api_base:
        return "An api_base is sent no key unless api_key_env names the variable that holds it."
    provider, slash, _ = (candidate.model or "").partition("/")
    if provider in ("bedrock", "sagemaker", "vertex_ai") or not slash:
        return "Check the provider's usual credentials, or name a key's variable in api_key_env."
    usual = f"{provider.removesuffix('_chat').upper()}_API_KEY"
    return f"Check the key in {usual}, or name another variable in api_key_env."


def secrets(candidate: Candidate) -> list[str]:
    """Values that must never be shown or stored, should an endpoint echo them."""
    found = set()
    for name, value in os.environ.items():
        is_named = name == candidate.api_key_env
        shortest = SHORTEST_NAMED_KEY if is_named else SHORTEST_OTHER_SECRET
        if (is_named or SECRET_VARIABLE.search(name)) and len(secret := value.strip()) >= shortest:
            found |= {secret, secret.replace("/", "\\/")}  # as some servers write it in JSON
    return sorted(found, key=len, reverse=True)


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
