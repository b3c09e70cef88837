"""The judge that scores production drafts: a snapshot, which no edit to the study can change."""

from typing import Literal

import pandas as pd
from pydantic import Field

from judge_pipeline.errors import BadInputError
from judge_pipeline.judging.prices import price_of
from judge_pipeline.judging.prompt import JudgePrompt
from judge_pipeline.storage.files import now, write_bytes
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.storage.parquet import read_table
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.fields import Section
from judge_pipeline.study.folder import Study
from judge_pipeline.study.rubric import Rule
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.decision import CRITERION_DECISIONS, SELECTION
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS, TRAINING_LABELS
from judge_pipeline.tables.production import JUDGE_IN_USE

FILE = "judge_in_use.json"


class Use(Section):
    use: Literal["automate", "advisory", "human", "unvalidated"]
    caveat: str


class ProductionJudge(Section):
    """All that scoring needs. `formats` are those that it was validated on."""

    round: str
    name: str
    candidate: Candidate
    prompt: JudgePrompt
    rules: dict[str, Rule]
    uses: dict[str, Use] = Field(default_factory=dict)
    formats: tuple[str | None, ...] = ()
    state: str | None = None
    promoted_at: str | None = None
    training_file: str | None = None


def judge_in_use(study: Study) -> ProductionJudge | None:
    stored = Frozen(study.frozen).read(FILE)
    return ProductionJudge.model_validate(stored) if stored else None


def training_of(study: Study, judge: ProductionJudge) -> pd.DataFrame:
    return TRAINING_LABELS.from_arrow(read_table(study.frozen / str(judge.training_file)))


def adopt_first(study: Study, round_name: str) -> None:
    """The first cleared selection becomes the judge in use; after that, only `promote` acts."""
    if judge_in_use(study) is None:
        selection = Frozen(study.frozen).published_frame(round_name, SELECTION)
        for name in selection["candidate"][
            selection["selected"] & (selection["state"] == "cleared")
        ]:
            if not study.settings.candidates[name].recorded:
                promote(study, round_name, name, why="as the first cleared selection")


def promote(
    study: Study, round_name: str, name: str | None, why: str = "on request"
) -> ProductionJudge:
    """Makes a candidate, as it was when its round was last published, the judge in use."""
    frozen = Frozen(study.frozen)
    judge = _as_published(frozen, round_name, _chosen(frozen, round_name, name))
    if judge.training_file:
        training = frozen.published_files(round_name)[TRAINING_LABELS.name]
        write_bytes(study.frozen / judge.training_file, training.read_bytes())
    frozen.write(FILE, judge.model_dump(by_alias=True))
    for path in study.frozen.glob("judge_in_use.*.parquet"):
        if path.name != judge.training_file:
            path.unlink()
    what = f"{judge.name} ({judge.candidate.described}, prompt {judge.prompt.version})"
    frozen.log(round_name, "promoted", f"{what} became the judge in use, {why}.")
    return judge


def as_table(study: Study) -> pd.DataFrame:
    judges = filter(None, [judge_in_use(study)])
    return JUDGE_IN_USE.with_round.frame(
        {
            "round": judge.round,
            "candidate": judge.name,
            "model": judge.candidate.described,
            "prompt_version": judge.prompt.version,
            "state": judge.state,
            "promoted_at": pd.Timestamp(str(judge.promoted_at)),
        }
        for judge in judges
    )


def _chosen(frozen: Frozen, round_name: str, name: str | None) -> pd.Series:
    selection = frozen.published_frame(round_name, SELECTION)
    if selection.empty:
        raise BadInputError(f"Round {round_name} has no results to promote. Use `run` first.")
    rows = selection[selection["candidate"] == name if name else selection["selected"]]
    if rows.empty:
        problem = f"has no results for {name!r}" if name else "selected no candidate"
        names = ", ".join(selection["candidate"])
        raise BadInputError(f"Round {round_name} {problem}. Name one of: {names}.")
    return rows.iloc[0]


def _as_published(frozen: Frozen, round_name: str, chosen: pd.Series) -> ProductionJudge:
    published, name = frozen.published(round_name), chosen["candidate"]
    settings = Settings.model_validate(published["study"])
    candidate = settings.candidates[name]
    if candidate.recorded:
        raise BadInputError(f"{name} is a file of recorded labels, so it cannot score new drafts.")
    decisions, drafts, gold = (
        frozen.published_frame(round_name, table)
        for table in (CRITERION_DECISIONS, DRAFTS, GOLD_LABELS)
    )
    tested = drafts[(drafts["split"] == "holdout") & drafts["row_id"].isin(gold["row_id"])]
    training = f"judge_in_use.{published['tables'][TRAINING_LABELS.name]}"
    return ProductionJudge(
        round=round_name,
        name=name,
        candidate=candidate.model_copy(update={"price": price_of(candidate), "retired": False}),
        prompt=JudgePrompt.model_validate(published["prompt"]),
        rules=settings.rules,
        uses={
            row["criterion"]: Use(use=row["use"], caveat=row["caveat"])
            for row in decisions[decisions["candidate"] == name].to_dict("records")
        },
        formats=tuple(sorted(tested["format"].unique(), key=str)),
        state=chosen["state"],
        promoted_at=now(),
        training_file=training if candidate.classifier else None,
    )
