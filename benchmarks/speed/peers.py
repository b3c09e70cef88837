"""A whole `run` beside other tools that only make its calls.

The peers are found through the variables PROMPTFOO and INSPECT, or else on PATH. To install them:

    npm install --prefix peers promptfoo@0.126.0    # Node 22 must be on PATH
    python -m venv peers/venv && peers/venv/bin/pip install inspect-ai==0.3.299 openai
    export PROMPTFOO=peers/node_modules/.bin/promptfoo INSPECT=peers/venv/bin/inspect

Each peer replays the requests that the endpoint got from `run`, after an untimed pass over one
draft. It checks and scores nothing, and its display is off. Its time counts only if the endpoint
got the same models, messages, schema and temperature, each as many times.
"""

import json
import math
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed.bench import PROGRAMS, Bench, Sample, UnmeasuredError, table
from benchmarks.speed.endpoint import Request
from judge_pipeline_tests.synthetic.make_study import DEFAULT_JUDGES

IN_FLIGHT = 64  # per model, as in the synthetic study
DIRECT = "`judge-pipeline run`, direct"
Peer = Callable[[list[Request]], Sample]


def compare(bench: Bench, latency_ms: int) -> Iterator[str]:
    judges = [judge.replace(":", f"-ms{latency_ms}:") for judge in DEFAULT_JUDGES]
    # The first runs load the libraries from disk, as each peer's untimed pass does.
    run(bench, "warm-up", DEFAULT_JUDGES, "hosted_vllm", rows=50)
    samples = {
        DIRECT: run(bench, "direct", judges, "openai"),
        "`judge-pipeline run`, through LiteLLM": run(bench, "litellm", judges, "hosted_vllm"),
    }
    requests = samples[DIRECT].traffic.requests
    one_draft = [request for request in requests if request["messages"] == requests[0]["messages"]]
    peers, missing = installed(bench)
    for name, peer in peers.items():
        peer(one_draft)
        samples[name] = peer(requests)
    for name, sample in samples.items():
        require_same(name, sample, requests)

    ideal = math.ceil(len(requests) / len(judges) / IN_FLIGHT) * latency_ms / 1000
    yield f"Replies take {latency_ms:,} ms; {IN_FLIGHT * len(judges)} calls may be in flight."
    rows = [_row(name, sample, samples[DIRECT], ideal) for name, sample in samples.items()]
    yield table([*rows, *({"client": name, "wall s": "not run"} for name in missing)])
    if missing:
        yield f"Not found: {', '.join(missing)}. benchmarks/speed/peers.py says how to install."


def run(
    bench: Bench, name: str, judges: Sequence[str], provider: str, rows: int | None = None
) -> Sample:
    # A tiebreak would ask some models about more drafts than others, which no peer's grid can.
    folder = bench.study(name, judges, rows).edit({"holdout.tiebreak": 0}).folder
    settings = folder / "study.yaml"
    settings.write_text(settings.read_text().replace('"openai/', f'"{provider}/'))
    return bench.cli("run", folder)


def installed(bench: Bench) -> tuple[dict[str, Peer], list[str]]:
    """The peers that were found, named with their versions, and the names of the others."""
    peers: dict[str, Peer] = {"bare `litellm.acompletion` loop": partial(litellm_loop, bench)}
    missing = []
    for name, peer in (("promptfoo", promptfoo), ("Inspect", inspect)):
        if found := shutil.which(os.environ.get(name.upper(), name.lower())):
            program = Path(found).absolute()
            version = bench.time(program, "--version", **_offline(bench)).out.strip()
            peers[f"{name} {version}"] = partial(peer, bench, program)
        else:
            missing.append(name)
    return peers, missing


def litellm_loop(bench: Bench, requests: list[Request]) -> Sample:
    file = _write(bench, "requests.json", requests)
    arguments = PROGRAMS / "litellm_loop.py", file, bench.endpoint.url, IN_FLIGHT
    return bench.python(*arguments, LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")


def promptfoo(bench: Bench, program: Path, requests: list[Request]) -> Sample:
    work = _workload(requests)
    messages = [
        {"role": "system", "content": work["system"]},
        {"role": "user", "content": "{{draft}}"},
    ]
    provider = {"apiBaseUrl": bench.endpoint.url, "apiKey": "none"}
    provider |= {option: work[option] for option in ("temperature", "response_format")}
    config = {
        "prompts": [f"file://{_write(bench, 'prompt.json', messages)}"],
        "providers": [{"id": f"openai:chat:{name}", "config": provider} for name in work["models"]],
        "tests": [{"vars": {"draft": draft}} for draft in work["drafts"]],
    }
    return bench.time(
        *(program, "eval", "--config", _write(bench, "promptfoo.json", config)),
        *("--repeat", work["runs"], "--max-concurrency", IN_FLIGHT * len(work["models"])),
        *("--no-cache", "--no-share", "--no-table", "--no-progress-bar"),
        **_offline(bench),
    )


def inspect(bench: Bench, program: Path, requests: list[Request]) -> Sample:
    work = _workload(requests)
    task = Path(shutil.copy(PROGRAMS / "inspect_task.py", bench.scratch))
    models = ",".join(f"openai-api/standin/{name}" for name in work["models"])
    return bench.time(
        *(program, "eval", task.name, "--model", models, "--max-connections", IN_FLIGHT),
        *("--max-tasks", len(work["models"]), "--display", "none", "--no-log-realtime"),
        WORKLOAD=str(_write(bench, "workload.json", work)),
        STANDIN_BASE_URL=bench.endpoint.url,
        STANDIN_API_KEY="none",
    )


def require_same(name: str, sample: Sample, requests: list[Request]) -> None:
    def tally(asked: list[Request]) -> Counter[str]:
        parts = ([r.get(key) for key in ("model", "messages", "response_format")] for r in asked)
        return Counter(json.dumps(part, sort_keys=True) for part in parts)

    got = sample.traffic
    same_temperature = all(r.get("temperature") == requests[0]["temperature"] for r in got.requests)
    if got.calls != len(requests) or tally(got.requests) != tally(requests) or not same_temperature:
        raise UnmeasuredError(
            f"{name}: its {got.calls:,} calls are not the {len(requests):,} meant."
        )


def _offline(bench: Bench) -> dict[str, str]:
    """promptfoo reports even that its telemetry is off; as its proxy, the stand-in refuses that."""
    switches = {f"PROMPTFOO_DISABLE_{name}": "1" for name in ("TELEMETRY", "UPDATE", "SHARING")}
    proxies = dict.fromkeys(("http_proxy", "https_proxy"), bench.endpoint.origin)
    return {**switches, **proxies, "no_proxy": "127.0.0.1"}


def _workload(requests: list[Request]) -> dict[str, Any]:
    """The requests as the grid that evaluation tools take: models by drafts by runs."""
    first = requests[0]
    models = sorted({request["model"] for request in requests})
    drafts = list(dict.fromkeys(request["messages"][-1]["content"] for request in requests))
    return {
        "models": models,
        "drafts": drafts,
        "runs": len(requests) // (len(models) * len(drafts)),
        "system": first["messages"][0]["content"],
        "temperature": first["temperature"],
        "response_format": first["response_format"],
    }


def _write(bench: Bench, name: str, content: object) -> Path:
    path = bench.scratch / name
    path.write_text(json.dumps(content))
    return path


def _row(name: str, sample: Sample, direct: Sample, ideal: float) -> dict[str, str]:
    row = {"client": name, **sample.cells()}
    row["wall / direct's"] = f"{sample.seconds / direct.seconds:.2f}"
    if ideal:
        row[f"wall / ideal {ideal:.0f} s"] = f"{sample.seconds / ideal:.2f}"
        row["most in flight"] = str(sample.traffic.most_in_flight)
    return row
