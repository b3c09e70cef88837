"""The rubric: criteria that are judged, and rules that are computed."""

import unicodedata
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Discriminator, Field, PositiveInt, Tag, model_validator

from judge_pipeline.study.fields import Section, Share, Text

MOST_LABELS = 20


def fold(word: str) -> str:
    """A label or name as it is compared: without case, padding or invisible characters."""
    plain = unicodedata.normalize("NFKC", word)
    return "".join(c for c in plain if unicodedata.category(c) != "Cf").strip().casefold()


class Anchors(Section):
    pass_: Text = Field(alias="pass")
    borderline: Text
    fail: Text


class Criterion(Section):
    """A question that raters and judges both answer, on one scale from worst to best."""

    question: Text
    decision: Text
    kind: Literal["checkable", "subjective"]
    anchors: Anchors
    floor: Share
    scale: tuple[Text, ...] = Field(("fail", "pass"), min_length=2, max_length=MOST_LABELS)
    ordered: bool = True
    pass_from: Text | None = None
    weight: float = Field(1, gt=0)
    essential: bool = False
    formats: tuple[Text, ...] | None = Field(None, min_length=1)

    @model_validator(mode="after")
    def _scale_is_sound(self) -> Self:
        if len({fold(label) for label in self.scale}) < len(self.scale):
            raise ValueError(f"the scale {list(self.scale)} holds a label twice")
        if tuple(map(fold, self.scale)) == ("pass", "fail"):
            raise ValueError("a scale runs from worst to best: write [fail, pass]")
        if self.pass_from is not None and self.read(self.pass_from) not in self.scale[1:]:
            raise ValueError(f"pass_from is {self.pass_from!r}, not one of {list(self.scale[1:])}")
        return self

    @property
    def passing(self) -> tuple[str, ...]:
        """The labels that count as a pass."""
        lowest = self.read(self.pass_from or self.scale[-1])
        return self.scale[self.scale.index(lowest) :]

    def applies_to(self, format_: str | None) -> bool:
        return self.formats is None or fold(format_ or "") in map(fold, self.formats)

    def read(self, written: str) -> str | None:
        """The label of the scale that `written` means (`Pass`, `3.0`), or None."""
        labels = {fold(label): label for label in self.scale}
        word = fold(written)
        whole, point, zeros = word.replace(",", ".").partition(".")
        is_whole_number = point and whole.lstrip("-").isdigit() and not zeros.strip("0")
        return labels.get(word) or (labels.get(whole) if is_whole_number else None)


class Rule(Section):
    """Limits by format (or `default`) that are computed in code and never asked of a model."""

    decision: Text
    scale: ClassVar = ("fail", "pass")
    passing: ClassVar = ("pass",)
    max_width: dict[str, PositiveInt] = Field(default_factory=dict)
    min_width: dict[str, PositiveInt] = Field(default_factory=dict)
    max_per_group: dict[str, PositiveInt] = Field(default_factory=dict)
    essential: bool = False

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not (self.max_width or self.min_width or self.max_per_group):
            raise ValueError("a rule needs max_width, min_width or max_per_group")
        return self


def _kind_of(entry: Any) -> str:
    keys = entry if isinstance(entry, dict) else ()
    is_rule = isinstance(entry, Rule) or any(str(key).startswith(("max_", "min_")) for key in keys)
    return "Rule" if is_rule else "Criterion"


RubricEntry = Annotated[
    Annotated[Criterion, Tag("Criterion")] | Annotated[Rule, Tag("Rule")], Discriminator(_kind_of)
]
