"""litellm_loop.py FILE URL IN_FLIGHT: sends FILE's requests; prints the loop's own seconds."""

import asyncio
import json
import sys
from collections import defaultdict
from pathlib import Path
from time import perf_counter

import litellm

file, url, in_flight = sys.argv[1:]
slots = defaultdict(lambda: asyncio.Semaphore(int(in_flight)))


async def ask(model: str, **request: object) -> None:
    async with slots[model]:
        await litellm.acompletion(f"openai/{model}", api_base=url, api_key="none", **request)


async def main() -> None:
    requests = json.loads(Path(file).read_text())
    start = perf_counter()
    await asyncio.gather(*(ask(**request) for request in requests))
    print(perf_counter() - start)


asyncio.run(main())
