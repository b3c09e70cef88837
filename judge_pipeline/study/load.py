"""Reads `study.yaml`, and says what is wrong with it without ever showing a key."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from judge_pipeline.decoding import open_text
from judge_pipeline.errors import BadInputError
from judge_pipeline.study.document import Document, Place, parse
from judge_pipeline.study.settings import Settings

STUDY_FILE = "study.yaml"
LARGEST_BYTES = 1_000_000
LONGEST_SHOWN = 60
MAY_HOLD_A_KEY = frozenset({"api_key_env", "api_base", "params"})
LIKE_A_KEY = re.compile(r"(?i:(?<=key[:=])|(?<=token[:=])|\bsk-)[^\s']+|(?=[\w-]*\d)[\w-]{28,}")
QUOTED = re.compile(r" '.*'")
NEEDS = {
    "model_type": "must be a section of `key: value` lines",
    "dict_type": "must be a section of `key: value` lines",
    "tuple_type": "must be a list, such as [a, b]",
    "string_type": "must be text (put it in quotes if it holds a colon or starts with a bracket)",
    "string_too_short": "must not be empty",
    "float_parsing": "must be a plain number, such as 0.8",
    "int_parsing": "must be a plain whole number, such as 50000",
    "bool_parsing": "must be true or false",
}


def load_settings(folder: Path) -> Settings:
    """The settings in `folder`'s study file. Raises BadInputError with every problem in it."""
    document = _read(folder / STUDY_FILE)
    if document.values is None:
        raise BadInputError(f"{STUDY_FILE}: is empty; `judge-pipeline init` writes a starter")
    problems: list[tuple[int | None, str]] = [
        (line, f"{_dotted(place)} is given twice; it is also on line {first}")
        for place, line, first in document.repeats
    ]
    try:
        settings = Settings.model_validate(document.values)
    except ValidationError as invalid:
        problems += [_explain(error, document) for error in _causes(invalid.errors())]
    if problems:
        problems.sort(key=lambda problem: problem[0] or 0)
        raise BadInputError(*(_located(*problem) for problem in problems))
    return settings


def _read(path: Path) -> Document:
    line = None
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise BadInputError(f"{STUDY_FILE}: is over {LARGEST_BYTES:,} bytes long")
        with open_text(path) as file:
            text = file.read()
        return parse(text)
    except (FileNotFoundError, NotADirectoryError):
        raise BadInputError(
            f"{path}: no such file. Name a study's folder, or start one with `judge-pipeline init`."
        ) from None
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
    except UnicodeError:
        cause = "is not text; save it as UTF-8"
    except yaml.reader.ReaderError as error:
        line, cause = text.count("\n", 0, error.position) + 1, "holds a control character"
    except yaml.MarkedYAMLError as error:
        line, cause = _syntax_fault(error)
    # Raised out here so that the YAML error, which quotes the file, is not chained to it.
    raise BadInputError(_located(line, cause))


def _syntax_fault(error: yaml.MarkedYAMLError) -> tuple[int | None, str]:
    cause = f"cannot be read as YAML: {error.problem}"
    if "'\\t'" in cause:
        cause = "holds a tab; indent with spaces"
    elif "alias" in cause or "tag" in cause:
        cause = QUOTED.sub("", cause) + " (put text that starts with * or ! in quotes)"
    elif "mapping values" in cause:
        cause += " (check the indent, and put text that holds a colon in quotes)"
    elif error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return (error.problem_mark.line + 1 if error.problem_mark else None), cause


def _located(line: int | None, cause: str) -> str:
    where = f"{STUDY_FILE}, line {line}" if line else STUDY_FILE
    return f"{where}: {LIKE_A_KEY.sub('...', cause)}"


def _causes(errors: list[ErrorDetails]) -> Iterator[ErrorDetails]:
    """Leaves out "too short" where that only follows from a bad item."""
    for error in errors:
        place = error["loc"]
        inner = (e for e in errors if e is not error and e["loc"][: len(place)] == place)
        if error["type"] != "too_short" or not any(inner):
            yield error


def _explain(error: ErrorDetails, document: Document) -> tuple[int | None, str]:
    place = error["loc"]
    if place[:1] == ("rubric",):
        place = place[:2] + place[3:]  # pydantic adds whether it is a criterion or a rule
    place = tuple(
        step
        for depth, step in enumerate(place, 1)
        if step != "[key]" and (isinstance(step, str) or place[:depth] in document.lines)
    )
    return document.line_of(place), _cause(error, place)


def _cause(error: ErrorDetails, place: Place) -> str:
    name, kind, context = _dotted(place) or "the file", error["type"], error.get("ctx", {})
    if kind == "missing":
        return f"{name} is missing"
    if kind == "extra_forbidden":
        return f"{name} is not a known key; {_advice(error['loc'])}"
    if kind == "value_error":
        return f"{name}: {context['error']}" if place else str(context["error"])
    if kind == "too_short":
        return f"{name} must have at least {context['min_length']}, not {context['actual_length']}"
    if kind == "too_long":
        return f"{name} may have at most {context['max_length']} entries"
    need = NEEDS.get(kind) or error["msg"].replace("Input should", "must")
    value = error["input"]
    is_a_whole_candidate = place[:1] == ("candidates",) and len(place) <= 2
    if isinstance(value, str) and not (MAY_HOLD_A_KEY & set(place) or is_a_whole_candidate):
        return f"{name} {need}, not {value[:LONGEST_SHOWN]!r}"
    return f"{name} {need}"


def _advice(place: Place) -> str:
    key, known = str(place[-1]), _keys_at(place[:-1])
    if "api_key_env" in known and re.match(r"api[-_]?key(?![-_]?e)|key|token", key, re.I):
        return "keep the key in an environment variable, and give its name as api_key_env"
    nearest = get_close_matches(key.lower(), known, 1, cutoff=0)
    return f"the nearest is {nearest[0]} (known: {', '.join(known)})"


def _keys_at(place: Place) -> list[str]:
    """The keys of the section that pydantic's `place` leads to."""
    models: list[type[BaseModel]] = [Settings]
    is_a_name = False
    for step in place:
        if is_a_name or isinstance(step, int):
            is_a_name = False
        elif len(models) > 1:
            models = [model for model in models if model.__name__ == step]
        else:
            is_a_name = step in ("rubric", "candidates")
            models = list(_models_in(models[0].model_fields[step].annotation))
    return [field.alias or name for name, field in models[0].model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for part in get_args(annotation):
        yield from _models_in(part)


def _dotted(place: Place) -> str:
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in place)
    return "".join(steps).removeprefix(".")
