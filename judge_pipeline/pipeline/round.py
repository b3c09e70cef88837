"""One round of a study: its files, its frozen draw and its budget."""

from datetime import UTC, datetime
from functools import cached_property, partial

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs.data import StudyData
from judge_pipeline.judging.budget import Account, Budget
from judge_pipeline.judging.prompt import Example, JudgePrompt
from judge_pipeline.storage.frozen import Draw, Frozen
from judge_pipeline.storage.scores import look_up
from judge_pipeline.study.folder import Study, quarter_of, round_name


class Round:
    """By default the latest one opened. With `dry`, working on it writes nothing."""

    def __init__(self, study: Study, name: str | None = None, dry: bool = False) -> None:
        self.study, self.settings = study, study.settings
        self.frozen = Frozen(study.frozen, dry)
        opened = self.frozen.rounds()
        latest = opened[-1] if opened else None
        self.name = round_name(name) if name else latest or quarter_of(datetime.now(UTC))
        self.earlier = [other for other in opened if other < self.name]
        self.is_closed = latest is not None and self.name < latest
        if self.is_closed and self.name not in opened:
            raise BadInputError(
                f"Round {self.name} was never opened, and cannot be now that {latest} is. "
                f"The rounds are: {', '.join(opened)}."
            )
        self.draw: Draw | None = None

    def require_open(self) -> None:
        if self.is_closed:
            raise BadInputError(f"Round {self.name} is closed, and cannot be changed.")

    @cached_property
    def data(self) -> StudyData:
        known = self.frozen.held_out().drop_duplicates("row_id", keep="last")
        return StudyData(self.study.folder, self.settings, known, partial(look_up, self.study))

    @cached_property
    def earlier_draws(self) -> list[Draw]:
        return [self.frozen.draw(name) for name in self.earlier]

    @cached_property
    def last_published(self) -> str | None:
        """The latest earlier round that has results."""
        return max(filter(self.frozen.published, self.earlier), default=None)

    def prompt(self, examples: pd.DataFrame) -> JudgePrompt:
        shown = examples[list(Example.model_fields)].to_dict("records")
        return JudgePrompt(
            instructions=self.settings.prompt.instructions,
            voice_guide=self.data.voice_guide,
            criteria=self.settings.criteria,
            examples=tuple(map(Example.model_validate, shown)),
            temperature=self.settings.prompt.temperature,
        )

    def account(self, purpose: str) -> Account:
        replies = self.budget.roots[purpose == "try"]
        return Account(self.name, purpose, replies, self.study.locks, self.budget)

    @cached_property
    def budget(self) -> Budget:
        validation = self.study.frozen / self.name / "replies"
        tries = self.study.warehouse / "replies" / self.name
        return Budget("budget.round", self.settings.budget.round, (validation, tries))
