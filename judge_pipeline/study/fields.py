"""The building blocks of the study file's schema."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """A part of the study file. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class DataFile(Section):
    """A path relative to the study, and which of the file's columns stand for ours."""

    path: Text
    columns: dict[str, str] = {}


def _as_files(value: Any) -> Any:
    entries = [] if value is None else value if isinstance(value, list | tuple) else [value]
    return [{"path": entry} if isinstance(entry, str) else entry for entry in entries]


DataFiles = Annotated[tuple[DataFile, ...], BeforeValidator(_as_files)]
