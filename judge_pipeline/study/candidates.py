"""The judges that a study compares."""

import re
from collections.abc import Iterator
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeFloat, field_validator, model_validator

from judge_pipeline.study.fields import DataFiles, Section, Text

# These would change what is asked, retry or cache behind our back, or put a key into stored files.
RESERVED_PARAMS = frozenset(
    {"api_base", "base_url", "caching", "fallbacks", "max_retries", "messages", "model", "n"}
    | {"num_retries", "response_format", "stream", "drop_params", "additional_drop_params"}
    | {"context_window_fallback_dict", "custom_llm_provider", "mock_response", "model_list"}
    | {"retry_policy", "timeout"}
)
SECRET_PARAM = re.compile(r"api[-_]?key|secret|password|credentials|authorization|[-_]token$", re.I)


class Price(Section):
    """Dollars per million tokens, per request, or both."""

    input: NonNegativeFloat | None = None
    output: NonNegativeFloat | None = None
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    request: NonNegativeFloat | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.input is None) != (self.output is None):
            raise ValueError("give both input and output (0 is a price)")
        if self.input is None and self.request is None:
            raise ValueError("give input and output, or request")
        return self


class Candidate(Section):
    """A language model, labels recorded elsewhere, or a classifier."""

    model: Text | None = None
    recorded: DataFiles = ()
    classifier: Literal["ngrams", "encoder"] | None = None
    encoder: Text = "Xenova/all-MiniLM-L6-v2"
    api_base: Text | None = None
    api_key_env: Text | None = None
    version: Text | None = None
    family: Text | None = None
    price: Price | None = None
    retired: bool = False
    concurrency: int = Field(8, ge=1, le=1024)
    timeout: float = Field(120, gt=0)
    params: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(map(bool, (self.model, self.recorded, self.classifier))) != 1:
            raise ValueError("give exactly one of model, recorded and classifier")
        return self

    @field_validator("api_base")
    @classmethod
    def _is_a_plain_url(cls, url: str | None) -> str | None:
        if url is not None:
            try:
                parts = urlsplit(url)
            except ValueError:  # its message quotes the URL, which may hold a key
                parts = urlsplit("")
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("must be a URL that starts with http:// or https://")
            if parts.password or parts.query:
                raise ValueError("must hold no password or query; name a key with api_key_env")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _is_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]{0,23}", name):
            raise ValueError("must be the name of an environment variable, never the key itself")
        return name

    @field_validator("params")
    @classmethod
    def _holds_no_secret(cls, params: dict[str, Any]) -> dict[str, Any]:
        if reserved := sorted(RESERVED_PARAMS & params.keys()):
            raise ValueError(f"{', '.join(reserved)} cannot be set here")
        if secret := next(filter(SECRET_PARAM.search, _keys_in(params)), None):
            raise ValueError(f"{secret} would be stored with the results; use api_key_env")
        return params

    @property
    def described(self) -> str:
        """The judge behind the name, in a word or two."""
        if self.classifier == "encoder":
            return f"encoder {self.encoder}"
        return self.model or self.classifier or "recorded"

    @property
    def is_live(self) -> bool:
        """Whether it can be asked about a new draft."""
        return not (self.recorded or self.retired)

    @property
    def kind(self) -> Literal["model", "recorded", "classifier"]:
        return "model" if self.model else "recorded" if self.recorded else "classifier"


def _keys_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from map(str, value)
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _keys_in(inner)


def slug(name: str) -> str:
    """A candidate's name as it stands in asset keys and file names."""
    return re.sub(r"[^a-z0-9_]+", "_", name.lower())
