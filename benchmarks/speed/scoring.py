"""`score` on many drafts: its calls per second, and its memory."""

from collections.abc import Iterator

from benchmarks.speed.bench import Bench, Sample, repeat_rows, table
from benchmarks.speed.peers import IN_FLIGHT, litellm_loop, require_same


def rate(bench: Bench) -> Iterator[str]:
    drafts = bench.size(50_000, 500)
    ours = score(bench, drafts)
    requests = ours.traffic.requests[: bench.size(2700, 100)]
    loop = litellm_loop(bench, requests)
    require_same("The LiteLLM loop", loop, requests)

    our_rate = ours.traffic.calls / ours.seconds

    def speed(calls: int, seconds: float) -> dict[str, str]:
        per_second = calls / seconds
        return {"calls/s": f"{per_second:,.0f}", "`score`'s / this": f"{our_rate / per_second:.1f}"}

    rows = [
        {"client": name, **sample.cells(), **speed(sample.traffic.calls, sample.seconds)}
        for name, sample in ((f"`score`, {drafts:,} drafts", ours), ("bare LiteLLM loop", loop))
    ]
    alone = float(loop.out.split()[-1])
    rows.append(
        {"client": "the loop, less start-up", "wall s": f"{alone:.2f}"}
        | speed(len(requests), alone)
    )
    yield f"Replies take 0 ms; {IN_FLIGHT} in flight. The loop repeats `score`'s first requests."
    yield table(rows)


def memory(bench: Bench) -> Iterator[str]:
    drafts = bench.size(500_000, 1000)
    yield table([{"command": f"`score`, {drafts:,} drafts", **score(bench, drafts).cells()}])


def score(bench: Bench, drafts: int) -> Sample:
    """Validates one judge, untimed, then times it on new drafts."""
    rows = bench.size(2500, 500)
    folder = bench.study("study", ["large=acc96:2.0"], rows).folder
    bench.cli("run", folder)
    bench.cli("promote", folder, "large")
    file = bench.scratch / "drafts.csv"
    repeat_rows(folder / "archive.csv", file, drafts // rows)
    return bench.cli("score", folder, file, "--out", "scores.csv")
