"""The transport for OpenAI-compatible endpoints: one POST a call."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic_core import from_json, to_json
from yarl import URL

from judge_pipeline.judging.transport import CallError, Send, api_key
from judge_pipeline.study.candidates import Candidate


@asynccontextmanager
async def connect_directly(candidate: Candidate) -> AsyncIterator[Send]:
    url = URL(f"{(candidate.api_base or '').rstrip('/')}/chat/completions")
    params = dict(candidate.params)
    headers = {"Content-Type": "application/json", **params.pop("extra_headers", {})}
    if key := api_key(candidate):
        headers["Authorization"] = f"Bearer {key}"
    extra_body = params.pop("extra_body", {})
    constant = {"model": (candidate.model or "").removeprefix("openai/"), **params, **extra_body}

    async def send(request: dict[str, Any]) -> Mapping[str, Any]:
        payload = to_json(request | constant)
        try:
            async with session.post(url, data=payload, allow_redirects=False) as response:
                body = await response.read()
        except aiohttp.ClientError as error:
            raise CallError(None, str(error) or type(error).__name__) from None
        if response.status != 200:
            detail = body.decode(errors="replace")
            raise CallError(response.status, detail, response.headers.get("Retry-After"))
        return _completion(body)

    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        headers=headers,
        proxy=_proxy(url),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),  # The caller times each attempt.
    ) as session:
        yield send


def _completion(body: bytes) -> Mapping[str, Any]:
    """Gateways report some outages with status 200; those are not the judge's doing."""
    try:
        completion = from_json(body.decode(errors="replace"))
    except ValueError:
        completion = None
    if not isinstance(completion, dict) or completion.get("error"):
        raise CallError(502, f"not a chat completion: {body.decode(errors='replace')}")
    return completion


def _proxy(url: URL) -> str | None:
    """Looked up once: aiohttp's `trust_env` would do so in a thread on every call."""
    is_local = url.host in ("127.0.0.1", "localhost", "::1")
    return None if is_local or proxy_bypass(url.host or "") else getproxies().get(url.scheme)
