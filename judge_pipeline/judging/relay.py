"""Carries LiteLLM's requests over our own wire, so that LiteLLM only translates.

Its own client follows redirects, retries connections, and reports many faults as a 500. Here the
provider's real answer is kept, and what LiteLLM is about to send is checked first.
"""

import json
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx
from yarl import URL

from judge_pipeline.judging.transport import CallError, UnsentError
from judge_pipeline.judging.wire import Wire

PROMPT_FIELDS = {"contents", "input", "messages", "prompt", "system", "system_instruction"}
# A word that is left of each option in every provider's dialect.
TRACES = {"response_format": "enum", "temperature": "temperature"}
# aiohttp sets these to suit itself.
HOP_HEADERS = {"accept-encoding", "connection", "content-length"}


@dataclass
class Exchange:
    """One attempt: what was asked, and the provider's own answer or error."""

    wire: Wire
    request: dict[str, Any]
    withheld: Sequence[str]
    answer: dict[str, Any] | None = None
    error: CallError | None = None

    async def carry(self, outgoing: httpx.Request) -> httpx.Response:
        headers = {k: v for k, v in outgoing.headers.items() if k not in HOP_HEADERS}
        try:
            self._check_credentials(" ".join(headers.values()))
            self._check_options(json.loads(outgoing.content))
            url = URL(str(outgoing.url), encoded=True)
            self.answer = await self.wire.post(url, headers, outgoing.content)
        except CallError as error:
            self.error = error
            raise
        # LiteLLM throws away Anthropic's and Gemini's replies if they have no usage.
        padded: dict[str, Any] = {"usage": {}, "usageMetadata": {}} | self.answer
        return httpx.Response(
            200, headers={"content-type": "application/json"}, text=json.dumps(padded)
        )

    def _check_credentials(self, headers: str) -> None:
        if any(secret in headers for secret in self.withheld):
            raise UnsentError("a credential from the environment would have gone to its api_base")

    def _check_options(self, body: dict[str, Any]) -> None:
        options = str([item for item in body.items() if item[0] not in PROMPT_FIELDS])
        for name, trace in TRACES.items():
            if name in self.request and trace not in options:
                raise UnsentError(f"LiteLLM would leave out {name} for this model")


exchange: ContextVar[Exchange | None] = ContextVar("exchange", default=None)


class Relay(httpx.AsyncBaseTransport):
    """It holds no connection of ours, so LiteLLM may keep it from one event loop to the next."""

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if current := exchange.get():
            return await current.carry(request)
        return await self._for_others.handle_async_request(request)

    @cached_property
    def _for_others(self) -> httpx.AsyncHTTPTransport:
        """A notebook may make calls of its own through the same LiteLLM."""
        return httpx.AsyncHTTPTransport()
