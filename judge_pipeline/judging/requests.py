"""A question in the form in which it is sent, with the key that its replies are stored under."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from judge_pipeline.judging.prices import dollars
from judge_pipeline.judging.prompt import Form, JudgePrompt, Question, last_message
from judge_pipeline.judging.replies import Reading, Reply, read_reply
from judge_pipeline.study.candidates import Candidate, Price

PAID_ATTEMPTS = 4
LOWEST_DEFAULT_TOKEN_LIMIT = 1000
BYTES_PER_TOKEN = 4
OUTPUT_TOKENS_PER_CRITERION = 40


class Template:
    """What all requests of one form to one judge share, worked out once."""

    def __init__(self, candidate: Candidate, form: Form, temperature: float | None) -> None:
        self.form = form
        self.options: dict[str, Any] = {"response_format": form.response_format}
        if temperature is not None:
            self.options["temperature"] = float(temperature)
        self.token_limit = min(token_limits(candidate).values(), default=LOWEST_DEFAULT_TOKEN_LIMIT)
        self.size = len(form.system.encode())
        constant = [identity(candidate), candidate.params, form.system, self.options]
        self._hash = hashlib.sha256(json.dumps(constant, sort_keys=True, default=str).encode())

    def key(self, message: str, run_index: int) -> str:
        whole = self._hash.copy()
        whole.update(f"{run_index}\n{message}".encode())
        return whole.hexdigest()[:32]


@dataclass(slots=True)
class Request:
    key: str
    template: Template
    message: str
    replies: list[Reply] = field(default_factory=list)
    reading: Reading | None = None

    @property
    def settled(self) -> bool:
        """Whether it has a good reply, or as many bad ones as are worth paying for."""
        status = self.reading.status if self.reading else None
        if status == "truncated" and self._would_overrun_again():
            return True
        return status == "ok" or len(self.replies) >= PAID_ATTEMPTS

    def _would_overrun_again(self) -> bool:
        """A reply cut before its limit was a mishap, and a sampled one may come out shorter."""
        used_all = (self.replies[-1].output_tokens or 0) >= self.template.token_limit
        return used_all and self.template.options.get("temperature") == 0

    def add(self, reply: Reply) -> None:
        self.replies.append(reply)
        self.reading = read_reply(reply, self.template.form.criteria, self.message)

    def body(self) -> dict[str, Any]:
        messages = [
            {"role": "system", "content": self.template.form.system},
            {"role": "user", "content": self.message},
        ]
        return {"messages": messages, **self.template.options}

    def estimate(self, price: Price) -> float:
        read = (self.template.size + len(self.message.encode())) // BYTES_PER_TOKEN
        written = OUTPUT_TOKENS_PER_CRITERION * len(self.template.form.criteria)
        return dollars(price, read, written) or 0.0


def token_limits(candidate: Candidate) -> dict[str, int]:
    """The `params` that limit the length of a reply."""
    params = candidate.params.items()
    return {name: limit for name, limit in params if "tokens" in name and isinstance(limit, int)}


def identity(candidate: Candidate) -> tuple[str | None, ...]:
    """What makes a model the same judge, whatever the study calls it."""
    return candidate.model, candidate.api_base and candidate.api_base.rstrip("/"), candidate.version


def requests_for(
    candidate: Candidate, prompt: JudgePrompt, questions: list[Question]
) -> list[Request]:
    """One per question. Questions that read the same share one request, and so one call."""
    templates: dict[tuple[str | None, ...], Template] = {}
    distinct: dict[str, Request] = {}
    requests = []
    for question in questions:
        shape = question.condition, question.format, question.only
        if shape not in templates:
            templates[shape] = Template(candidate, prompt.form(*shape), prompt.temperature)
        message = last_message(question)
        key = templates[shape].key(message, question.run_index)
        requests.append(distinct.setdefault(key, Request(key, templates[shape], message)))
    return requests
