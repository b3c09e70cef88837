"""The HTTP under both transports: one POST an attempt, to the address given and no other."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from judge_pipeline.judging.transport import CallError, UnsentError

THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


class Wire:
    """A pool of connections, which lives in one event loop and is closed by whoever made it."""

    def __init__(self) -> None:
        self._proxies: dict[URL, str | None] = {}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # The caller times each attempt.
        )

    async def post(self, url: URL, headers: Mapping[str, str], payload: bytes) -> dict[str, Any]:
        """The JSON answer. A redirect is an error: following it would take the key along."""
        try:
            async with self._session.post(
                url, data=payload, headers=headers, proxy=self._proxy(url), allow_redirects=False
            ) as response:
                text = (await response.read()).decode(errors="replace")
        except ValueError as error:  # a bad address, header or certificate
            raise UnsentError(str(error)) from None
        except aiohttp.ClientError as error:
            raise CallError(None, str(error) or type(error).__name__) from None
        if response.status != 200:
            raise CallError(response.status, text, response.headers.get("Retry-After"))
        return _answer(text)

    async def aclose(self) -> None:
        await self._session.close()

    def _proxy(self, url: URL) -> str | None:
        """Looked up once: aiohttp's `trust_env` would do so in a thread on every call."""
        if url not in self._proxies:
            is_direct = url.host in THIS_MACHINE or proxy_bypass(url.host or "")
            self._proxies[url] = None if is_direct else getproxies().get(url.scheme)
        return self._proxies[url]


def _answer(text: str) -> dict[str, Any]:
    """Gateways report some outages with status 200; those are not the judge's doing."""
    try:
        answer = json.loads(text)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or answer.get("error"):
        raise CallError(200, f"not a completion: {text}")
    return answer
