"""The tests' stand-in, served from a thread of this process, with a tally of what it is asked."""

import asyncio
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

from judge_pipeline_tests.synthetic import standin

Request = dict[str, Any]
KEPT_REQUESTS = 5000


@dataclass
class Traffic:
    calls: int = 0
    most_in_flight: int = 0
    requests: list[Request] = field(default_factory=list)  # the first KEPT_REQUESTS


class Endpoint(standin.Endpoint):
    def __init__(self) -> None:
        super().__init__(log=None)
        self._traffic = Traffic()
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(
            asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=2048)
        )
        self.origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self.url = f"{self.origin}/v1"
        Thread(target=loop.run_forever, daemon=True).start()

    async def answer(self, request: Request) -> tuple[int, dict[str, Any]]:
        traffic = self._traffic
        traffic.calls += 1
        traffic.most_in_flight = max(traffic.most_in_flight, self.in_flight.total() + 1)
        if traffic.calls <= KEPT_REQUESTS:
            traffic.requests.append(request)
        return await super().answer(request)

    def drain(self) -> Traffic:
        """The traffic since the last look."""
        traffic, self._traffic = self._traffic, Traffic()
        self.asked.clear()
        return traffic
