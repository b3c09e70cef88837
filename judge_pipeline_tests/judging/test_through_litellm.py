"""Each provider's own wire format, through LiteLLM, against a scripted endpoint."""

import asyncio
import json
import time

import pandas as pd
import pytest

from judge_pipeline.errors import BadInputError, IncompleteError
from judge_pipeline.judging import caller, through_litellm
from judge_pipeline.judging.through_litellm import credentials, litellm
from judge_pipeline.study.candidates import Candidate
from judge_pipeline_tests.judging.asking import MARKER, questions
from judge_pipeline_tests.judging.provider import (
    VERDICT,
    Answer,
    anthropic,
    bedrock,
    chat,
    fault,
    gemini,
    ollama,
)

CLAUDE, OLD_CLAUDE = "anthropic/claude-haiku-4-5", "anthropic/claude-3-haiku-20240307"
BEDROCK_CLAUDE = "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0"
GEMINI = "gemini/gemini-2.5-flash"
# The last goes by OpenAI's SDK, and the one before by LiteLLM's own client.
DIALECTS = {
    CLAUDE: anthropic,
    GEMINI: gemini,
    "ollama/judge": ollama,
    "azure/judge": chat,
    BEDROCK_CLAUDE: bedrock,
    **{f"{name}/judge": chat for name in ("deepseek", "hosted_vllm", "mistral", "openrouter")},
    "groq/llama-3.3-70b-versatile": chat,
    "together_ai/judge": chat,
    "xai/grok-4": chat,
    "fireworks_ai/judge": chat,
    "ovhcloud/judge": chat,
    "lm_studio/judge": chat,
}
AMBIENT = [
    *(f"{model.partition('/')[0].upper()}_API_KEY" for model in DIALECTS),
    *("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN"),
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_BEARER_TOKEN_BEDROCK"),
]
TOOL_CALL = [{"type": "tool_use", "id": "t1", "name": "json_tool_call", "input": VERDICT}]


def fields_of(schema):
    return list(schema["properties"]["clarity"]["properties"])


@pytest.mark.parametrize("model", [*DIALECTS, "openai/judge"])
def test_each_dialect_gives_a_label_and_its_api_base_gets_no_ambient_key(
    asker, provider, monkeypatch, model
):
    for name in AMBIENT:
        monkeypatch.setenv(name, MARKER)
    provider.will(DIALECTS.get(model, chat)())
    row = asker(model).one()
    assert (row["label"], row["input_tokens"], row["output_tokens"]) == ("pass", 100, 20)
    (sent,) = provider.sent
    assert "7f3a9c" not in str(sent)
    assert ("cache" in json.dumps(sent.body)) == (model in (CLAUDE, BEDROCK_CLAUDE))


@pytest.mark.parametrize("model", DIALECTS)
def test_each_dialect_reports_the_real_status_and_wait(asker, provider, model):
    provider.will(fault(500), Answer(status=0), fault(429, retry_after="3600"))
    with pytest.raises(IncompleteError, match=r"(?s)HTTP 429.*attempt 3, asked to wait 3,600 s"):
        asker(model)()
    assert len(provider.sent) == 3


def test_anthropic_gets_the_schema_and_the_system_message_marked_for_its_cache(asker, provider):
    cached = {"cache_read_input_tokens": 2000, "cache_creation_input_tokens": 400}
    provider.will(anthropic(usage={"input_tokens": 10, "output_tokens": 20, **cached}))
    ask = asker(CLAUDE)
    ask(price={"input": 1, "output": 5, "cached_input": 0.1, "cache_write": 1.25})
    body = provider.sent[0].body
    assert fields_of(body["output_format"]["schema"]) == ["rationale", "label"]
    assert body["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in str(body["messages"])
    assert ask.costs() == [pytest.approx((10 + 200 + 500 + 100) / 1e6)]


def test_an_older_claude_gets_the_schema_as_a_tool_that_it_must_call(asker, provider):
    provider.will(anthropic(content=TOOL_CALL, stop_reason="tool_use"))
    assert asker(OLD_CLAUDE).one()["label"] == "pass"
    body = provider.sent[0].body
    assert body["tool_choice"]["name"] == body["tools"][0]["name"]
    assert fields_of(body["tools"][0]["input_schema"]) == ["rationale", "label"]


def test_gemini_gets_the_schema_in_order_and_its_thoughts_are_paid_for(asker, provider):
    usage = {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 20}
    usage |= {"thoughtsTokenCount": 300, "totalTokenCount": 420}
    thought = {"text": json.dumps(VERDICT).replace("pass", "fail"), "thought": True}
    provider.will(gemini(parts=[thought, {"text": json.dumps(VERDICT)}], usageMetadata=usage))
    row = asker(GEMINI).one()
    schema = provider.sent[0].body["generationConfig"]["response_json_schema"]
    assert fields_of(schema) == ["rationale", "label"]
    assert row[["label", "output_tokens", "cached_tokens"]].tolist() == ["pass", 320, 60]


def test_a_gemini_newer_than_litellm_still_gets_a_real_schema(asker, provider):
    provider.will(gemini())
    asker("gemini/gemini-99")()
    body = provider.sent[0].body
    answer = body["generationConfig"]["response_schema"]["properties"]["clarity"]
    assert answer["propertyOrdering"] == ["rationale", "label"]
    assert "system_instruction" in body


def test_ollama_is_asked_through_its_chat_api_and_nothing_else(asker, provider):
    provider.will(ollama())
    asker("ollama/another:7b")(params={"num_ctx": 8192})
    (sent,) = provider.sent
    assert (sent.path, sent.body["model"]) == ("/api/chat", "another:7b")
    assert sent.body["options"] == {"temperature": 0, "num_ctx": 8192}
    assert fields_of(sent.body["format"]) == ["rationale", "label"]


@pytest.mark.parametrize(
    ("model", "reply", "status"),
    [
        (CLAUDE, anthropic(content=[], stop_reason="refusal"), "refused"),
        (CLAUDE, anthropic(stop_reason="max_tokens"), "truncated"),
        (OLD_CLAUDE, anthropic(content=TOOL_CALL, stop_reason="max_tokens"), "truncated"),
        (GEMINI, gemini(candidates=None, promptFeedback={"blockReason": "SAFETY"}), "refused"),
        (GEMINI, gemini("SAFETY", parts=()), "refused"),
        (GEMINI, gemini("MAX_TOKENS", parts=()), "truncated"),
        (GEMINI, gemini(candidates=[]), "invalid"),
        ("ollama/judge", ollama(done_reason="length"), "truncated"),
    ],
)
def test_each_providers_refusals_and_cuts_keep_their_status(asker, provider, model, reply, status):
    provider.will(reply)
    row = asker(model).one()
    assert (row["status"], row["input_tokens"]) == (status, 400)


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (CLAUDE, anthropic(usage=None)),
        (GEMINI, gemini(usageMetadata=None)),
        ("ollama/judge", ollama(prompt_eval_count=None)),
        ("ollama/judge", ollama(eval_count=None)),
    ],
)
def test_token_counts_are_never_made_up(asker, provider, model, reply):
    provider.will(reply)
    row = asker(model).one()
    assert row["label"] == "pass" and pd.isna(row["input_tokens"]) and pd.isna(row["output_tokens"])


@pytest.fixture
def openai(asker, provider, monkeypatch):
    """A hosted OpenAI model, whose default address is the scripted endpoint."""
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", MARKER)
    ask = asker("openai/gpt-4.1-mini")
    ask.fields["api_base"] = None
    return ask


def test_a_hosted_model_uses_its_default_key_and_a_401_names_it(openai, provider):
    assert openai.one()["label"] == "pass"
    assert provider.sent[0].headers["authorization"] == f"Bearer {MARKER}"
    provider.will(fault(401, f"Incorrect key: {MARKER}"))
    with pytest.raises(IncompleteError, match=r"(?s)key: \[key\].*OPENAI_API_KEY"):
        openai(drafts=5)
    assert len(provider.sent) == 1


def test_a_missing_default_key_is_named_and_not_retried(openai, provider, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(BadInputError, match="Check the key in OPENAI_API_KEY"):
        openai()
    assert not provider.sent


@pytest.mark.parametrize("dropping", [False, True])
def test_a_refused_temperature_is_never_dropped(openai, provider, monkeypatch, dropping):
    monkeypatch.setattr(litellm, "drop_params", dropping)
    with pytest.raises(BadInputError, match=r"prompt\.temperature to null"):
        openai(model="openai/gpt-5-mini")
    assert not provider.sent


def test_a_schema_that_would_only_be_pasted_into_the_prompt_is_refused(asker, provider):
    entry = {"litellm_provider": "gemini", "mode": "chat", "supports_response_schema": False}
    litellm.register_model({"gemini/no-schemas": entry})
    with pytest.raises(BadInputError, match="leave out response_format"):
        asker("gemini/no-schemas")()
    assert not provider.sent


def test_an_unknown_provider_is_bad_input(asker):
    with pytest.raises(BadInputError, match="nonesuch/judge: names no provider"):
        asker("nonesuch/judge")()


def test_a_secret_that_an_sdk_adds_by_itself_stops_the_call(asker, provider, monkeypatch):
    monkeypatch.setenv("GATEWAY_TOKEN", MARKER)
    monkeypatch.setattr(litellm, "headers", {"X-Gateway": MARKER})
    with pytest.raises(BadInputError, match="a credential from the environment"):
        asker("lm_studio/judge")()
    assert not provider.sent


@pytest.mark.parametrize(
    ("cloud", "host", "is_own"),
    [
        ("azure", "team.openai.azure.com", True),
        ("azure", "team.openai.azure.com.example", False),
        ("bedrock", "bedrock-runtime.eu-west-1.amazonaws.com", True),
        ("bedrock", "abc.execute-api.eu-west-1.amazonaws.com", False),
        ("vertex_ai", "europe-west4-aiplatform.googleapis.com", True),
    ],
)
def test_a_cloud_signs_in_by_itself_at_its_own_hosts_only(cloud, host, is_own):
    key, _ = credentials(Candidate(model=f"{cloud}/judge", api_base=f"https://{host}/"), cloud)
    assert key == (None if is_own else "none")


def test_vertex_credentials_go_to_no_other_host(provider):
    with pytest.raises(BadInputError, match="would be sent your cloud credentials"):
        credentials(Candidate(model="vertex_ai/judge", api_base=provider.url), "vertex_ai")


def test_bedrock_signs_with_the_usual_credentials(asker, provider, monkeypatch):
    monkeypatch.setenv("AWS_BEDROCK_RUNTIME_ENDPOINT", provider.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", MARKER)
    provider.will(bedrock())
    assert asker(BEDROCK_CLAUDE).one(api_base=None)["label"] == "pass"
    assert "Credential=made-up-id/" in provider.sent[0].headers["authorization"]


def test_a_slow_import_is_no_part_of_another_candidates_latency(asker, monkeypatch):
    def slowly(candidate):
        time.sleep(0.6)
        return connect(candidate)

    async def both():
        judges = asker("openai/judge").judge(timeout=0.5), asker("hosted_vllm/judge").judge()
        return await asyncio.gather(*(judge.answer(questions()) for judge in judges))

    connect = through_litellm.connect_through_litellm
    monkeypatch.setattr(through_litellm, "connect_through_litellm", slowly)
    monkeypatch.setattr(caller, "pause_after", lambda *_, **__: None)
    direct, _ = asyncio.run(both())
    assert direct["latency_ms"].iloc[0] < 500


@pytest.mark.parametrize("method", ["response_cost_calculator", "async_success_handler"])
def test_litellm_spends_no_time_on_its_own_prices_and_logs(asker, monkeypatch, method):
    ask, used = asker("hosted_vllm/judge"), []
    ask.one()  # Its warm-up is priced and logged.
    monkeypatch.setattr(through_litellm.Logging, method, lambda *_, **__: used.append(method))
    assert (ask.one(version="2")["label"], used) == ("pass", [])
