"""A scripted endpoint on 127.0.0.1 that keeps what it was sent, and each provider's replies."""

import json
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

VERDICT = {"clarity": {"rationale": "It says what it offers.", "label": "pass"}}
TEXT = json.dumps(VERDICT)


class Answer(NamedTuple):
    """A body that is not text goes as JSON. Status 0 closes the connection unanswered."""

    body: object = ""
    status: int = 200
    headers: tuple = ()
    seconds: float = 0


class Sent(NamedTuple):
    path: str
    headers: dict
    body: dict
    at: float


class Provider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.will(chat())

    def will(self, *script):
        """Answers in this order, and repeats the last. A function is given the request."""
        self.script, self.sent = list(script), []

    def answer(self, sent):
        self.sent.append(sent)
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(sent) if callable(step) else step
        return step if isinstance(step, Answer) else Answer(step)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer(Sent(self.path, headers, body, time.monotonic()))
        time.sleep(answer.seconds)
        if not answer.status:
            self.close_connection = True
            return
        data = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | dict(answer.headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def providing():
    with Provider() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fault(status, message="It went wrong.", **headers):
    named = tuple((name.replace("_", "-"), value) for name, value in headers.items())
    return Answer({"error": {"message": message, "type": "error"}}, status, named)


def chat(content=TEXT, finish="stop", refusal=None, **fields):
    """OpenAI's chat completion. A field given as None is left out."""
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return _present(
        {
            "id": "chat-1",
            "object": "chat.completion",
            "created": 1,
            "model": "judge-2027-01-01",
            "choices": [{"index": 0, "finish_reason": finish, "message": message}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
        }
        | fields
    )


def anthropic(**fields):
    return _present(
        {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "claude-2027-01-01",
            "content": [{"type": "text", "text": TEXT}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 100, "output_tokens": 20},
        }
        | fields
    )


def gemini(finish="STOP", parts=({"text": TEXT},), **fields):
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    content = {"content": {"role": "model", "parts": parts}} if parts else {}
    return _present(
        {
            "candidates": [{**content, "finishReason": finish}],
            "usageMetadata": usage,
            "modelVersion": "gemini-2027-01-01",
        }
        | fields
    )


def ollama(**fields):
    return _present(
        {
            "model": "judge",
            "message": {"role": "assistant", "content": TEXT},
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 100,
            "eval_count": 20,
        }
        | fields
    )


def bedrock():
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": TEXT}]}},
        "stopReason": "end_turn",
        "usage": {"inputTokens": 100, "outputTokens": 20, "totalTokens": 120},
    }


def _present(fields):
    return {name: value for name, value in fields.items() if value is not None}
