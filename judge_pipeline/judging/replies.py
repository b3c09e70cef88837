"""A model's reply, and the labels that it holds."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from judge_pipeline.study.rubric import Criterion, fold

Status = Literal["ok", "invalid", "truncated", "refused"]
# Some chat templates open the block themselves, so that the reply holds only its end.
THINKING = re.compile(
    r"\A\s*(<(think|thinking|reasoning)>.*?(</\2>|\Z)|(?![{`\s]).*?</think>)", re.DOTALL
)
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
    read = _count(usage.get("prompt_tokens"))
    # Some providers leave reasoning out of completion_tokens, but not out of the total.
    written = max(_count(usage.get("completion_tokens")), _count(usage.get("total_tokens")) - read)
    is_counted = read and (written or not content)  # LiteLLM puts 0 for a count that is missing.
    return Reply(
        content=_storable(content),
        finish="refusal" if message.get("refusal") else _storable(choice.get("finish_reason")),
        served_by=_storable(body["model"]) if body.get("model") else None,
        input_tokens=read if is_counted else None,
        output_tokens=written if is_counted else None,
        cached_tokens=_count(details.get("cached_tokens")),
        cache_write_tokens=_count(
            usage.get("cache_creation_input_tokens") or details.get("cache_write_tokens")
        ),
        latency_ms=latency_ms,
    )


def read_reply(reply: Reply, criteria: Mapping[str, Criterion], shown: str = "") -> Reading:
    """The labels of the reply's last JSON object that speaks of the criteria.

    An object that the judge merely quotes from the `shown` draft gives way to any other.
    """
    if reply.finish in ("refusal", "content_filter"):
        return Reading("refused", {})
    if reply.finish == "length":
        return Reading("truncated", {})
    found = list(_objects(THINKING.sub("", reply.content)))
    if len(found) > 1:
        quoted = list(_objects(shown))
        found.sort(key=lambda one: one not in quoted)
    for one in reversed(found):
        if answers := _by_name(one, criteria):
            labels = {
                name: label
                for name, answer in answers.items()
                if (label := _label(answer, criteria[name]))
            }
            return Reading("ok", labels) if len(labels) == len(criteria) else Reading("invalid", {})
    return Reading("invalid", {})


def _count(tokens: Any) -> int:
    """A number that the store can hold: some servers write -1, or 12.0."""
    count = int(tokens or 0)
    return count if 0 < count < 2**31 else 0


def _storable(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return str(value).encode(errors="replace").decode()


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
    return (label, _storable(answer.get("rationale") or "")) if label else None
