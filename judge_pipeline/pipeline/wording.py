"""Labels answer one wording of a criterion: the one in force when their file was first read."""

from collections.abc import Collection, Iterable
from typing import Literal

import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Noted
from judge_pipeline.storage.files import digest
from judge_pipeline.study.rubric import Criterion

Kind = Literal["labels", "adjudications"]
REGISTER = "wording.json"


def wording_of(criterion: Criterion) -> str:
    words = [criterion.question, *criterion.anchors.model_dump().values()]
    return digest([text.split() for text in words])


def register(round_: Round, kind: Kind, cells: Iterable[tuple[str, str]]) -> None:
    """Notes today's wording for each (criterion, file) that has not been seen before."""
    known = round_.frozen.read(REGISTER)
    for name, file in cells:
        files = known.setdefault(kind, {}).setdefault(name, {})
        files.setdefault(file, wording_of(round_.settings.criteria[name]))
    round_.frozen.write(REGISTER, known)


def outdated(round_: Round, kind: Kind, name: str) -> list[str]:
    """The files whose labels on this criterion answer another wording."""
    files = round_.frozen.read(REGISTER).get(kind, {}).get(name, {})
    today = wording_of(round_.settings.criteria[name])
    return [file for file, wording in files.items() if wording != today]


def counting(round_: Round, kind: Kind, labels: pd.DataFrame) -> Noted:
    """Those of `labels` that answer today's wording."""
    cells = labels[["criterion", "file"]].drop_duplicates()
    register(round_, kind, zip(cells["criterion"], cells["file"], strict=True))
    notes = []
    for name in round_.settings.criteria:
        if files := outdated(round_, kind, name):
            old = (labels["criterion"] == name) & labels["file"].isin(files)
            if old.any():
                notes.append(f"{old.sum():,} {kind} on {name} answer an earlier wording: not used.")
                labels = labels[~old]
    return Noted(labels, notes)


def carry_over(round_: Round, names: Collection[str], event: str, claim: str) -> None:
    """Lets the labels on file count for today's wording, on the user's word, and logs it."""
    criteria = round_.settings.criteria
    if unknown := [name for name in names if name not in criteria]:
        raise BadInputError(f"{unknown[0]!r} is not a criterion; they are {', '.join(criteria)}.")
    known = round_.frozen.read(REGISTER)
    for name in names:
        for by_criterion in known.values():
            by_criterion[name] = dict.fromkeys(
                by_criterion.get(name, ()), wording_of(criteria[name])
            )
        round_.frozen.log(round_.name, event, f"{name}: {claim}")
        round_.frozen.write(REGISTER, known)
