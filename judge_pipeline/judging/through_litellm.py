"""The transport for every provider that LiteLLM knows."""

import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from judge_pipeline.judging.transport import CallError, Send, api_key
from judge_pipeline.study.candidates import Candidate

# Without these, importing LiteLLM fetches its price list and loads any .env file it finds.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm

litellm.suppress_debug_info = True


@asynccontextmanager
async def connect_through_litellm(candidate: Candidate) -> AsyncIterator[Send]:
    # Given no key, LiteLLM would send the provider's default key to whatever api_base names.
    key = api_key(candidate) or ("none" if candidate.api_base else None)
    constant = {
        "model": candidate.model,
        "api_base": candidate.api_base,
        "api_key": key,
        "max_retries": 0,
        **candidate.params,
    }

    async def send(request: dict[str, Any]) -> Mapping[str, Any]:
        try:
            response = await litellm.acompletion(**request | constant)
        except Exception as error:
            headers = getattr(error, "litellm_response_headers", None) or {}
            status = getattr(error, "status_code", 400)
            raise CallError(status, str(error), headers.get("retry-after")) from None
        completion: Mapping[str, Any] = response.model_dump()
        return completion

    yield send
