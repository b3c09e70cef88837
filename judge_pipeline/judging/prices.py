"""What a candidate's calls cost."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from judge_pipeline.study.candidates import Candidate, Price

MILLION = 1_000_000
BUNDLED_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cached_input": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}


def price_of(candidate: Candidate) -> Price | None:
    """The study's price, else the one bundled with LiteLLM; None when neither is known."""
    if candidate.price:
        return candidate.price
    if candidate.classifier:
        return Price(request=0)
    return _bundled_price(candidate.model) if candidate.model else None


def dollars(
    price: Price,
    input_tokens: int | None,
    output_tokens: int | None,
    cached_tokens: int | None = 0,
    cache_write_tokens: int | None = 0,
    attempts: int | None = 1,
) -> float | None:
    """None when the price is by the token and the tokens are unknown."""
    total = (price.request or 0) * (attempts or 1)
    if not (price.input or price.output):
        return total
    if input_tokens is None or output_tokens is None:
        return None
    rate = price.input or 0
    millionths = input_tokens * rate + output_tokens * (price.output or 0)
    if cached_tokens and price.cached_input is not None:
        millionths += cached_tokens * (price.cached_input - rate)
    if cache_write_tokens and price.cache_write is not None:
        millionths += cache_write_tokens * (price.cache_write - rate)
    return total + millionths / MILLION


def _bundled_price(model: str) -> Price | None:
    provider, _, bare = model.partition("/")
    entry = _price_list().get(model)
    if entry is None:
        entry = _price_list().get(bare, {})
        # The same model costs something else at another provider.
        if not entry.get("litellm_provider", "").startswith(provider):
            return None
    rates = {ours: entry[key] * MILLION for ours, key in BUNDLED_FIELDS.items() if key in entry}
    return Price(**rates) if {"input", "output"} <= rates.keys() else None


@cache
def _price_list() -> dict[str, dict[str, Any]]:
    """Read as a file, since importing LiteLLM takes seconds."""
    path = distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    prices: dict[str, dict[str, Any]] = json.loads(Path(str(path)).read_bytes())
    return prices
