"""The building blocks of the study file's schema."""

import io
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """A part of the study file. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: Any) -> Any:
        """A key left empty takes its default, unless null is itself one of its values."""
        if not isinstance(given, dict):
            return given
        never_null = {
            field.alias or name
            for name, field in cls.model_fields.items()
            if type(None) not in get_args(field.annotation)
        }
        return {k: v for k, v in given.items() if v is not None or k not in never_null}


class DataFile(Section):
    """A path relative to the study, and which of the file's columns stand for ours."""

    path: Text
    columns: dict[str, str] = {}
    sheet: Text | None = None
    encoding: Text | None = None
    decimal: Literal[".", ","] | None = None

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding, such as utf-8 or cp1250") from None
        return name


def _as_files(value: Any) -> Any:
    entries = [] if value is None else value if isinstance(value, list | tuple) else [value]
    return [{"path": entry} if isinstance(entry, str) else entry for entry in entries]


DataFiles = Annotated[tuple[DataFile, ...], BeforeValidator(_as_files)]
