"""The transport for OpenAI-compatible endpoints, which need no translation."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pydantic_core import to_json
from yarl import URL

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging.transport import Send, api_key
from judge_pipeline.judging.wire import Wire
from judge_pipeline.study.candidates import Candidate


@asynccontextmanager
async def connect_directly(candidate: Candidate) -> AsyncIterator[Send]:
    params = dict(candidate.params)
    try:
        url = URL(f"{(candidate.api_base or '').rstrip('/')}/chat/completions")
        extra_headers = {str(k): str(v) for k, v in dict(params.pop("extra_headers", {})).items()}
        extra_body = dict(params.pop("extra_body", {}))
    except (TypeError, ValueError) as error:
        raise BadInputError(f"{candidate.model}: check its api_base and params: {error}") from None
    headers = {"Content-Type": "application/json", **extra_headers}
    if key := api_key(candidate):
        headers["Authorization"] = f"Bearer {key}"
    constant = {"model": (candidate.model or "").removeprefix("openai/"), **params, **extra_body}

    async def send(request: dict[str, Any]) -> Mapping[str, Any]:
        return await wire.post(url, headers, to_json(request | constant))

    async with aclosing(Wire()) as wire:
        yield send
