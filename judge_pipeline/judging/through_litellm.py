"""The transport for every provider that LiteLLM knows."""

import logging
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import datetime
from functools import cache
from typing import Any

import httpx

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging.relay import Exchange, Relay, exchange
from judge_pipeline.judging.transport import CallError, Send, UnsentError, api_key, secrets
from judge_pipeline.judging.wire import Wire
from judge_pipeline.study.candidates import Candidate

# Without these, LiteLLM fetches lists and tokenizers of its own, and loads any .env file it finds.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "True")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm
from litellm.litellm_core_utils.litellm_logging import Logging
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
litellm.suppress_debug_info = True
litellm.disable_token_counter = True  # It would pass off its own count as the provider's.
# Providers that go by OpenAI's SDK use this client; those in TAKE_A_HANDLER are given it each call.
litellm.aclient_session = httpx.AsyncClient(transport=Relay(), trust_env=False)
HANDLER = AsyncHTTPHandler(client=litellm.aclient_session)
TAKE_A_HANDLER = frozenset(
    {"anthropic", "bedrock", "cohere_chat", "deepseek", "fireworks_ai", "gemini", "groq"}
    | {"hosted_vllm", "mistral", "ollama_chat", "openrouter", "together_ai", "vertex_ai", "xai"}
)
REGISTERED = ("gemini", "hosted_vllm", "lm_studio", "ollama_chat")
# These can sign in without a key, with credentials that may go to these hosts only.
CLOUDS = {
    "azure": r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com",
    "azure_ai": r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com",
    "bedrock": r"([\w-]+\.)?bedrock-runtime(-fips)?\.[\w-]+\.(vpce\.)?amazonaws\.com",
    "sagemaker": r"runtime\.sagemaker\.[\w-]+\.amazonaws\.com",
    "vertex_ai": r"([\w-]+-)?aiplatform\.googleapis\.com",
}
IGNORE_A_KEY = ("sagemaker", "vertex_ai")
CACHE_ON_REQUEST = re.compile(r"(azure_ai|bedrock|openrouter|vertex_ai)/.*(claude|amazon\.nova)")


class Unlogged(Logging):
    """LiteLLM prices each call and builds a log entry for callbacks. Nobody here reads either."""

    def __init__(self, model: str, messages: list[Any]) -> None:
        super().__init__(model, messages, False, "acompletion", datetime.now(), "", "")

    def response_cost_calculator(self, *_: object, **__: object) -> None:
        pass

    async def async_success_handler(self, *_: object, **__: object) -> None:
        pass


@asynccontextmanager
async def connect_through_litellm(candidate: Candidate) -> AsyncIterator[Send]:
    provider, model = _named(candidate)
    _register(provider, model)
    _warm_up(model)
    key, withheld = credentials(candidate, provider)
    constant = {
        **candidate.params,
        "model": model,
        "api_base": candidate.api_base,
        "api_key": key,
        "client": HANDLER if provider in TAKE_A_HANDLER else None,
        "max_retries": 0,
        "timeout": 2 * candidate.timeout,  # The caller's comes first.
    }
    marks_prefix = provider == "anthropic" or (
        CACHE_ON_REQUEST.match(model) and litellm.utils.supports_prompt_caching(model)
    )

    async def send(request: dict[str, Any]) -> Mapping[str, Any]:
        asked = (_with_prefix_marked(request) if marks_prefix else request) | constant
        current = Exchange(wire, asked, withheld)
        token = exchange.set(current)
        try:
            log = Unlogged(model, asked["messages"])
            response = await litellm.acompletion(**asked, litellm_logging_obj=log)
        except Exception as error:
            raise current.error or _fault(error, current.answer is not None) from None
        finally:
            exchange.reset(token)
        return _completion(response.model_dump(warnings=False), current.answer or {})

    async with aclosing(Wire()) as wire:
        yield send


def credentials(candidate: Candidate, provider: str) -> tuple[str | None, list[str]]:
    """The key to give LiteLLM, and the secrets that must not reach the candidate's endpoint."""
    key, cloud = api_key(candidate), provider.removesuffix("_beta").removesuffix("_chat")
    own_hosts = CLOUDS.get(cloud)
    if not candidate.api_base or (
        own_hosts and re.fullmatch(f"https://{own_hosts}(:443)?(/.*)?", candidate.api_base)
    ):
        return key, []
    if cloud in IGNORE_A_KEY:
        raise BadInputError(
            f"{candidate.model}: its api_base is not {cloud}'s own, and would be sent your cloud "
            "credentials. Remove it, or call a gateway as openai/NAME."
        )
    # Given no key, LiteLLM would send the provider's default key to whatever api_base names.
    return key or "none", [secret for secret in secrets(candidate) if secret not in (key or "")]


def _named(candidate: Candidate) -> tuple[str, str]:
    """The provider, and the model's name with the provider's in front."""
    # `ollama/` pastes the messages into one prompt, bypassing the model's chat template.
    name = re.sub("^ollama/", "ollama_chat/", candidate.model or "")
    try:
        _, provider, *_ = litellm.get_llm_provider(name)
    except Exception:
        raise BadInputError(
            f"{candidate.model}: names no provider that LiteLLM knows. Write PROVIDER/NAME, as in "
            "anthropic/, gemini/, ollama/ or openai/, which with an api_base suits most servers."
        ) from None
    return provider, name if name.startswith(f"{provider}/") else f"{provider}/{name}"


def _register(provider: str, model: str) -> None:
    """Of a model that it does not know, LiteLLM assumes the worst, and searches on every call.

    It would move Gemini's schema into the prompt, and ask Ollama's default address about the model.
    """
    if provider in REGISTERED and model not in litellm.model_cost:
        abilities = {"supports_response_schema": True, "supports_system_messages": True}
        # These prices are never read: prices.py works out the cost.
        prices = {"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-6}
        entry = {"litellm_provider": provider, "mode": "chat", **abilities, **prices}
        litellm.register_model({model: entry})


@cache
def _warm_up(model: str) -> None:
    """LiteLLM leaves some imports to its first call. This one is timed by nobody, and not sent."""
    with suppress(Exception):  # The first real call will name the fault.
        litellm.completion(model, [{"role": "user", "content": "-"}], mock_response="-")
        litellm.encoding  # noqa: B018


def _with_prefix_marked(request: dict[str, Any]) -> dict[str, Any]:
    system, *rest = request["messages"]
    block = {"type": "text", "text": system["content"], "cache_control": {"type": "ephemeral"}}
    return request | {"messages": [system | {"content": [block]}, *rest]}


def _completion(translated: dict[str, Any], answer: Mapping[str, Any]) -> dict[str, Any]:
    """Where the schema goes as a tool, LiteLLM reports even a reply cut short as finished."""
    if (answer.get("stop_reason") or answer.get("stopReason")) == "max_tokens":
        translated["choices"][0]["finish_reason"] = "length"
    return translated


def _fault(error: BaseException, was_answered: bool) -> CallError:
    """LiteLLM's own status says little, so this goes by what lies beneath its error."""
    detail = str(error).partition("\nTraceback")[0]
    if was_answered:
        return CallError(200, f"not a completion: {detail}")
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, httpx.HTTPStatusError):
            response = cause.response
            return CallError(response.status_code, detail, response.headers.get("Retry-After"))
        if isinstance(cause, httpx.TransportError | ConnectionError | TimeoutError):
            return CallError(None, detail)
        cause = cause.__cause__ or cause.__context__
    return UnsentError(detail)
