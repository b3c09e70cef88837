"""The parts of a study that a step can depend on, each as a digest."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from judge_pipeline.inputs.paths import KINDS, data_files, expand
from judge_pipeline.judging.prices import price_of
from judge_pipeline.judging.requests import identity
from judge_pipeline.pipeline.round import Round
from judge_pipeline.storage.files import digest, file_digest
from judge_pipeline.study.fields import DataFile

PACKAGE = Path(__file__).parents[1]

# The pipeline writes these itself, so they are read anew each time and are no part of the code.
FROZEN = "frozen "


class Sources:
    def __init__(self, round_: Round) -> None:
        self._round = round_
        self._known: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name not in self._known or name.startswith(FROZEN):
            self._known[name] = digest(self._value(name))
        return self._known[name]

    def _value(self, name: str) -> object:
        study = self._round.study
        if name in KINDS:
            return _contents(self._round, data_files(study.folder, study.settings, name))
        if name.startswith("candidate "):
            return _judge(self._round, name.removeprefix("candidate "))
        return PARTS[name](self._round)


@cache
def code_version() -> str:
    """The version of the logic. A new one recomputes tables, from replies already stored."""
    code = [
        path for kind in ("py", "sql", "html", "css", "js") for path in PACKAGE.rglob(f"*.{kind}")
    ]
    return digest(b"".join(path.read_bytes() for path in sorted(code)))


def _contents(round_: Round, files: Iterable[DataFile]) -> object:
    folder = round_.study.folder
    return [(file, file_digest(folder / file.path)) for file in expand(folder, tuple(files))]


def _judge(round_: Round, name: str) -> object:
    candidate = round_.settings.candidates[name]
    asked = candidate.params, candidate.classifier, candidate.encoder, candidate.retired
    return identity(candidate), asked, _contents(round_, candidate.recorded)


def _criteria(round_: Round, *fields: str) -> object:
    return {name: c.model_dump(include=set(fields)) for name, c in round_.settings.criteria.items()}


def _prompt(round_: Round) -> object:
    prompt = round_.settings.prompt
    guide = prompt.voice_guide and file_digest(round_.study.folder / prompt.voice_guide)
    return prompt.instructions, prompt.temperature, guide


def _roster(round_: Round) -> object:
    candidates = round_.settings.candidates.items()
    return {name: (c.kind, c.family, c.retired) for name, c in candidates}


def _prices(round_: Round) -> object:
    candidates = round_.settings.candidates.items()
    return {name: (price_of(c), c.concurrency) for name, c in candidates}


def _last_round(round_: Round) -> object:
    return round_.last_published and round_.frozen.published(round_.last_published)["tables"]


PARTS: dict[str, Callable[[Round], object]] = {
    "code": lambda _: code_version(),
    "scales": lambda r: _criteria(r, "scale", "ordered", "formats"),
    "wording": lambda r: _criteria(r, "question", "anchors"),
    "rubric": lambda r: _criteria(r, "scale", "ordered", "formats", "pass_from", "kind", "weight"),
    "rules": lambda r: r.settings.rules,
    "thresholds": lambda r: (_criteria(r, "floor", "weight", "essential"), r.settings.selection),
    "prompt": _prompt,
    "examples file": lambda r: _contents(r, r.settings.prompt.examples),
    "runs": lambda r: r.settings.prompt.runs,
    "holdout": lambda r: (r.settings.holdout.strata, r.settings.holdout.withdrawn),
    "probes": lambda r: (r.settings.bias.rows, _contents(r, r.settings.bias.length_pairs)),
    "candidates": _roster,
    "prices": _prices,
    "study": lambda r: r.settings.model_dump(exclude={"automation", "budget", "production"}),
    f"{FROZEN}splits": lambda r: file_digest(r.study.frozen / r.name / "splits.json"),
    f"{FROZEN}wording of labels": lambda r: r.frozen.read("wording.json").get("labels"),
    f"{FROZEN}wording of rulings": lambda r: r.frozen.read("wording.json").get("adjudications"),
    f"{FROZEN}thresholds": lambda r: r.frozen.logged(r.name, "registered", "threshold_changed"),
    f"{FROZEN}prompts": lambda r: r.frozen.read(f"{r.name}/prompts.json"),
    f"{FROZEN}last round": _last_round,
}
