"""Simulated rounds with a planted truth, as the frames that the analysis takes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from judge_pipeline.study.settings import Settings

BINARY = ("fail", "pass")


def study(
    criteria: Mapping[str, Mapping[str, Any]], candidates: Sequence[str], **selection: Any
) -> Settings:
    """A study whose criteria are binary with a floor of 80%, unless they say otherwise."""
    anchors = {"pass": "Yes.", "borderline": "Partly.", "fail": "No."}
    usual = {"question": "Is it?", "kind": "checkable", "anchors": anchors, "floor": 0.8}
    rubric = {
        name: {"decision": "Whether it runs.", **({} if "max_width" in own else usual), **own}
        for name, own in criteria.items()
    }
    return Settings.model_validate(
        {
            "name": "simulated",
            "data": {"archive": "archive.csv"},
            "rubric": rubric,
            "candidates": {name: {"model": f"openai/{name}"} for name in candidates},
            "selection": {"rationale": "Simulated.", **selection},
        }
    )


def drafts_of(rows: int, **columns: Any) -> pd.DataFrame:
    """Holdout drafts of one stratum and weight, unless `columns` says otherwise."""
    usual = {"split": "holdout", "stratum": "all", "weight": 1.0, "value": 1.0}
    unknown = dict.fromkeys(["format", "source", "group"])
    return pd.DataFrame({"row_id": _ids(rows), "text": _ids(rows), **usual, **unknown, **columns})


def gold_of(truth: Mapping[str, np.ndarray], scale: Sequence[str] = BINARY) -> pd.DataFrame:
    """Undisputed gold labels, from each criterion's steps on the scale."""
    return _long(truth, scale).assign(share=1.0, status="agreed", borderline=False)


def ratings_of(
    rater: str, steps: Mapping[str, np.ndarray], scale: Sequence[str] = BINARY
) -> pd.DataFrame:
    return _long(steps, scale).assign(rater=rater)


def judgments_of(
    candidate: str, *runs: Mapping[str, np.ndarray], scale: Sequence[str] = BINARY
) -> pd.DataFrame:
    """A candidate's runs. A step of -1 is an invalid reply."""
    frames = [_long(run, scale).assign(run_index=index) for index, run in enumerate(runs, 1)]
    return pd.concat(frames, ignore_index=True).assign(candidate=candidate)


def noisy(rng: np.random.Generator, truth: np.ndarray, accuracy: Any) -> np.ndarray:
    """Binary labels, each of which is the true one with chance `accuracy`."""
    return np.where(rng.random(len(truth)) < accuracy, truth, 1 - truth)


def _ids(rows: int) -> list[str]:
    return [f"d{row:05}" for row in range(rows)]


def _long(steps: Mapping[str, np.ndarray], scale: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "row_id": [row_id for own in steps.values() for row_id in _ids(len(own))],
            "criterion": [name for name, own in steps.items() for _ in own],
            "label": np.array([*scale, None])[np.concatenate(list(steps.values()))],
        }
    )
