"""A model's reply, and the labels that it holds."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from judge_pipeline.study.rubric import Criterion, fold

Status = Literal["ok", "invalid", "truncated", "refused"]
THINKING = re.compile(r"\A\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.DOTALL)
OBJECT_START = re.compile(r'\{\s*"')
DECODER = json.JSONDecoder(strict=False)


class Reply(NamedTuple):
    """One paid answer. Token counts are None when the provider reported no usage."""

    content: str
    finish: str
    served_by: str | None
    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int
    cache_write_tokens: int
    latency_ms: float


class Reading(NamedTuple):
    """`labels` maps each criterion to its label and rationale; it is empty unless `ok`."""

    status: Status
    labels: dict[str, tuple[str, str]]


def from_completion(body: Mapping[str, Any], latency_ms: float) -> Reply:
    """A reply from a chat completion in OpenAI's shape."""
    choice = (body.get("choices") or [{}])[0] or {}
    message = choice.get("message") or {}
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    usage = body.get("usage") or {}
    details = usage.get("prompt_tokens_details") or {}
    read, written = usage.get("prompt_tokens") or None, None
    if read:  # LiteLLM fills in zeros where the provider gave no usage.
        # Some providers leave reasoning out of completion_tokens, but not out of the total.
        written = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - read)
    return Reply(
        content=str(content),
        finish="refusal" if message.get("refusal") else str(choice.get("finish_reason")),
        served_by=body.get("model"),
        input_tokens=read,
        output_tokens=written,
        cached_tokens=details.get("cached_tokens") or 0,
        cache_write_tokens=usage.get("cache_creation_input_tokens") or 0,
        latency_ms=latency_ms,
    )


def read_reply(reply: Reply, criteria: Mapping[str, Criterion]) -> Reading:
    """The labels of the reply's last JSON object that speaks of the criteria."""
    if reply.finish in ("refusal", "content_filter"):
        return Reading("refused", {})
    if reply.finish == "length":
        return Reading("truncated", {})
    for found in reversed(list(_objects(THINKING.sub("", reply.content)))):
        answers = _by_name(found, criteria)
        if answers:
            labels = {
                name: label
                for name, answer in answers.items()
                if (label := _label(answer, criteria[name]))
            }
            return Reading("ok", labels) if len(labels) == len(criteria) else Reading("invalid", {})
    return Reading("invalid", {})


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Outermost objects only, so that a verdict quoted inside a rationale is never one."""
    position = 0
    while start := OBJECT_START.search(text, position):
        try:
            found, position = DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, start.end())
        except RecursionError:
            return
        else:
            yield found


def _by_name(found: dict[str, Any], criteria: Mapping[str, Criterion]) -> dict[str, Any]:
    if found.keys() == criteria.keys():
        return found
    folded = {fold(key): answer for key, answer in found.items()}
    return {name: folded[fold(name)] for name in criteria if fold(name) in folded}


def _label(answer: object, criterion: Criterion) -> tuple[str, str] | None:
    if not isinstance(answer, dict) or answer.get("label") is None:
        return None
    written = str(answer["label"])
    label = written if written in criterion.scale else criterion.read(written)
    # JSON can spell half of a surrogate pair, which no file can hold.
    rationale = str(answer.get("rationale") or "").encode(errors="replace").decode()
    return (label, rationale) if label else None
