"""The schema of `study.yaml`."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from judge_pipeline.errors import BadInputError
from judge_pipeline.study.candidates import Candidate, slug
from judge_pipeline.study.fields import DataFiles, Section, Share, Text
from judge_pipeline.study.rubric import Criterion, RubricEntry, Rule, fold

MOST_CRITERIA = 50
LONGEST_NAME = 60
# A criterion becomes a column beside these in sheets and scores; `all` names totals.
RESERVED_NAMES = frozenset(
    {"all", "candidate", "criterion", "format", "label", "rater", "reference", "route", "row_id"}
    | {"text", "validated"}
)


class Data(Section):
    archive: DataFiles = Field(min_length=1)
    labels: DataFiles = ()
    adjudications: DataFiles = ()
    outcomes: DataFiles = ()
    corrections: DataFiles = ()


class Prompt(Section):
    instructions: str = ""
    voice_guide: Text | None = None
    examples: DataFiles = ()
    max_examples: NonNegativeInt = 12
    temperature: NonNegativeFloat | None = 0
    runs: int = Field(3, ge=1, le=20)


class Holdout(Section):
    share: float = Field(0.2, gt=0, le=1)
    cap: PositiveInt | None = 300
    tiebreak: NonNegativeInt = 75
    fresh: NonNegativeInt = 75
    strata: tuple[Text, ...] | None = None  # None: band and format, where the archive has them
    seed: int = 0
    withdrawn: tuple[Text, ...] = ()


class Bias(Section):
    rows: NonNegativeInt = 100
    length_pairs: DataFiles = ()


class Selection(Section):
    rationale: Text
    mode: Literal["batch", "interactive"] = "batch"
    monthly_rows: PositiveInt = 50_000
    total_floor: Share | None = None
    kappa_floor: Share = 0.6
    human_margin: Share = 0.15
    early_stop: bool = False


class Budget(Section):
    round: NonNegativeFloat = 25
    scoring: NonNegativeFloat = 250


class Production(Section):
    inbox: Text = "inbox"
    repeat_share: Share = 0.02
    audit_rows: NonNegativeInt = 20


class Settings(Section):
    """A whole study file."""

    name: Text
    notice: str = ""
    data: Data
    rubric: dict[Text, RubricEntry] = Field(max_length=MOST_CRITERIA)
    prompt: Prompt = Prompt()
    candidates: dict[Text, Candidate] = Field(min_length=1)
    holdout: Holdout = Holdout()
    bias: Bias = Bias()
    selection: Selection
    budget: Budget = Budget()
    production: Production = Production()
    automation: bool = False

    @model_validator(mode="after")
    def _criteria_are_named_apart(self) -> Self:
        if not self.criteria:
            raise ValueError("rubric: needs at least one criterion with a question")
        names = [fold(name) for name in self.rubric]
        for name in names:
            if name in RESERVED_NAMES or names.count(name) > 1:
                raise ValueError(f"rubric: the name {name!r} is taken; choose another")
        return self

    @model_validator(mode="after")
    def _candidates_are_named_apart(self) -> Self:
        taken = {"humans": "humans"}
        for name in self.candidates:
            if len(name) > LONGEST_NAME:
                raise ValueError(f"candidates: {name!r} is over {LONGEST_NAME} characters long")
            if slug(name) in taken:
                raise ValueError(f"candidates: {name!r} is too like {taken[slug(name)]!r}")
            taken[slug(name)] = name
        return self

    @property
    def criteria(self) -> dict[str, Criterion]:
        """The judged part of the rubric, in the order written."""
        return {name: c for name, c in self.rubric.items() if isinstance(c, Criterion)}

    def live_candidate(self, name: str) -> Candidate:
        live = [known for known, candidate in self.candidates.items() if candidate.is_live]
        if name not in live:
            known = ", ".join(live) or "none"
            raise BadInputError(f"{name!r} cannot judge new drafts. Those that can: {known}.")
        return self.candidates[name]

    @property
    def rules(self) -> dict[str, Rule]:
        return {name: rule for name, rule in self.rubric.items() if isinstance(rule, Rule)}
