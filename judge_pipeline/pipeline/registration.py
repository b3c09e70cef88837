"""The steps that put on record what was tested, and under which thresholds."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
from pydantic_core import to_json

from judge_pipeline.judging.prices import price_of
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.step import Noted
from judge_pipeline.storage.files import now
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.provenance import (
    CANDIDATES,
    CRITERIA,
    PROMPT_RESULTS,
    STUDIES,
    THRESHOLDS,
)

PREDICTION = re.compile(r"\b(will|would|likely to)\b.*\b(perform|convert|go viral|sell)\b", re.I)


def thresholds(round_: Round) -> Noted:
    """Until the round has results, a change is simply registered; afterwards it is marked."""
    settings, frozen = round_.settings, round_.frozen
    values = _threshold_values(settings)
    history = frozen.logged(round_.name, "registered", "threshold_changed")
    before = history[-1]["values"] if history else {}
    late = [entry["detail"] for entry in history if entry["event"] == "threshold_changed"]
    registered = next((e["values"] for e in history[::-1] if e["event"] == "registered"), values)
    if values != before:
        reason = f"Rationale: {settings.selection.rationale}"
        if history and frozen.read(f"{round_.name}/prompts.json"):
            late.append(f"Changed after results were seen: {_changes(before, values)}.")
            frozen.log(round_.name, "threshold_changed", late[-1], values=values, reason=reason)
        else:
            frozen.log(round_.name, "registered", f"Thresholds set. {reason}", values=values)
            registered = values
    rows = (
        {
            "name": name,
            "value": values.get(name),
            "registered": registered.get(name),
            "changed_after_results": values.get(name) != registered.get(name),
        }
        for name in registered | values
    )
    return Noted(THRESHOLDS.frame(rows), late + _since_last_round(round_, registered))


def studies(round_: Round, examples: pd.DataFrame) -> pd.DataFrame:
    settings = round_.settings
    unregistered = {"automation", "budget", "production"}
    row = {
        "name": settings.name,
        "notice": settings.notice or None,
        "runs": settings.prompt.runs,
        "prompt_version": round_.prompt(examples).version,
        "settings": settings.model_dump_json(by_alias=True, exclude=unregistered),
    }
    return STUDIES.frame([row | settings.selection.model_dump()])


def criteria(settings: Settings) -> Noted:
    rows = []
    for position, (name, entry) in enumerate(settings.rubric.items(), 1):
        scale, passing = (json.dumps(x, ensure_ascii=False) for x in (entry.scale, entry.passing))
        about = {"criterion": name, "position": position, "scale": scale, "passing": passing}
        rows.append({"kind": "rule"} | entry.model_dump() | about)
    return Noted(CRITERIA.frame(rows), list(_rubric_advice(settings)))


def _rubric_advice(settings: Settings) -> Iterator[str]:
    for name, criterion in settings.criteria.items():
        if criterion.kind == "subjective" and len(criterion.scale) > 2:
            yield f"{name} is subjective and graded; raters agree more readily on a yes or no."
        if PREDICTION.search(criterion.question):
            yield (
                f"{name} seems to ask how a draft will perform, which its text cannot show. "
                "Measure that with data.outcomes instead."
            )


def candidates(settings: Settings, run_records: pd.DataFrame) -> Noted:
    served = run_records[["candidate", "served_by"]].dropna().drop_duplicates()
    rows = [
        {
            "candidate": name,
            "kind": candidate.kind,
            "model": candidate.described,
            "version": candidate.version,
            "served_by": ", ".join(sorted(served["served_by"][served["candidate"] == name]))
            or None,
            "retired": candidate.retired,
            "settings": to_json(_effective(settings, candidate)).decode(),
        }
        for name, candidate in settings.candidates.items()
    ]
    params = {
        name: json.dumps(c.params, sort_keys=True, default=str)
        for name, c in settings.candidates.items()
        if c.model and not c.retired
    }
    listed = "; ".join(f"{name} {given}" for name, given in params.items())
    differ = len(set(params.values())) > 1
    return Noted(CANDIDATES.frame(rows), [f"The models' params differ: {listed}."] * differ)


def prompt_results(round_: Round, examples: pd.DataFrame, agreement: pd.DataFrame) -> pd.DataFrame:
    """Adds this prompt's results to those of the prompts that the round has tried before."""
    prompt, file = round_.prompt(examples), f"{round_.name}/prompts.json"
    versions = round_.frozen.read(file)
    scored = agreement[(agreement["slice"] == "weighted") & (agreement["metric"] == "exact")]
    if len(scored):
        models = {name: c.described for name, c in round_.settings.candidates.items()}
        results = scored.assign(model=scored["candidate"].map(models))
        results = results[["candidate", "model", "criterion", "estimate", "low", "high"]]
        first = {"first_scored_at": now(), "prompt": prompt.text, "temperature": prompt.temperature}
        entry = versions.setdefault(prompt.version, first)
        entry["results"] = json.loads(results.to_json(orient="records", double_precision=15))
        round_.frozen.write(file, versions)
    return PROMPT_RESULTS.frame(
        entry
        | result
        | {"prompt_version": version, "is_current": version == prompt.version}
        | {"first_scored_at": pd.Timestamp(entry["first_scored_at"])}
        for version, entry in versions.items()
        for result in entry["results"]
    )


def _effective(settings: Settings, candidate: Candidate) -> dict[str, Any]:
    given = candidate.model_dump(exclude_defaults=True) | {"price": price_of(candidate)}
    if candidate.model is None:
        return given
    temperature = candidate.params.get("temperature", settings.prompt.temperature)
    return given | {"temperature": temperature, "concurrency": candidate.concurrency}


def _threshold_values(settings: Settings) -> dict[str, str]:
    values: dict[str, object] = {
        f"{name}.{key}": getattr(criterion, key)
        for name, criterion in settings.criteria.items()
        for key in ("floor", "weight")
    }
    values |= settings.selection.model_dump(
        include={"mode", "total_floor", "kappa_floor", "human_margin"}, exclude_none=True
    )
    return {name: v if isinstance(v, str) else f"{v:g}" for name, v in values.items()}


def _changes(before: dict[str, str], after: dict[str, str]) -> str:
    return ", ".join(
        f"{name} from {before.get(name, 'none')} to {after.get(name, 'none')}"
        for name in before | after
        if before.get(name) != after.get(name)
    )


def _since_last_round(round_: Round, registered: dict[str, str]) -> list[str]:
    last = round_.last_published
    history = round_.frozen.logged(last, "registered", "threshold_changed") if last else []
    changes = _changes(history[-1]["values"], registered) if history else ""
    return [f"Changed since {last}, whose results were known: {changes}."] if changes else []
