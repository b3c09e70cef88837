"""What each candidate's scores may be used for, criterion by criterion."""

from collections.abc import Mapping
from math import nan
from typing import Any

import pandas as pd

from judge_pipeline.decision.advice import caveat, next_step, role
from judge_pipeline.decision.findings import Findings
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.agreement import TOTAL
from judge_pipeline.tables.decision import CRITERION_DECISIONS

FROM_FLOORS = ("state", "floor", "estimate", "n", "kappa", "kappa_low", "failing_rows")
RULE: dict[str, Any] = {
    "use": "automate",
    "show_to_reviewers": True,
    "caveat": "Counted in code, so no model's judgment is involved.",
    "next_step": "Update the limits when a channel changes its own.",
}


def criterion_decisions(
    settings: Settings,
    floors: pd.DataFrame,
    rater_agreement: pd.DataFrame,
    source_stability: pd.DataFrame,
    bias: pd.DataFrame,
) -> pd.DataFrame:
    """Automate, advise or leave to people: for every criterion and rule of every candidate."""
    alphas = dict(zip(rater_agreement["criterion"], rater_agreement["alpha"], strict=True))
    unstable = source_stability[source_stability["verdict"] == "unstable"]
    weak = {(r.candidate, r.criterion): str(r.worst_source) for r in unstable.itertuples()}
    verdicts: dict[tuple[Any, Any], dict[str, str]] = {}
    for test in bias.itertuples():
        verdicts.setdefault((test.candidate, test.criterion), {})[str(test.test)] = str(
            test.verdict
        )

    findings: dict[str, dict[str, Findings]] = {}
    for row in floors[floors["criterion"] != TOTAL].to_dict("records"):
        key = candidate, criterion = row["candidate"], row["criterion"]
        findings.setdefault(candidate, {})[criterion] = Findings(
            **{name: row[name] for name in FROM_FLOORS},
            more_labels=None if pd.isna(row["more_labels"]) else row["more_labels"],
            kappa_floor=settings.selection.kappa_floor,
            alpha=alphas.get(criterion, nan),
            weak_source=weak.get(key),
            bias=verdicts.get(key, {}),
            overall_bias=verdicts.get((candidate, TOTAL), {}),
            is_trained=settings.candidates[candidate].classifier is not None,
        )
    return CRITERION_DECISIONS.frame(
        {"candidate": name, **row} for name, own in findings.items() for row in _rows(settings, own)
    )


def _rows(settings: Settings, findings: Mapping[str, Findings]) -> list[dict[str, Any]]:
    fit_for = role(settings.criteria, {name: found.use for name, found in findings.items()})
    decided = {name: _judged(found) for name, found in findings.items()}
    decided |= dict.fromkeys(settings.rules, RULE)
    return [{"criterion": name, "role": fit_for, **row} for name, row in decided.items()]


def _judged(found: Findings) -> dict[str, Any]:
    return {
        "use": found.use,
        "show_to_reviewers": found.use != "human",
        "caveat": caveat(found),
        "next_step": next_step(found),
    }
