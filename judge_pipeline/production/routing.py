"""Turns a judge's answers into scores: what each label may be used for, and where a draft goes."""

import numpy as np
import pandas as pd

from judge_pipeline.judging.rules import GroupSizes, rule_labels
from judge_pipeline.production.judge_in_use import ProductionJudge, Use

RULE = Use(use="automate", caveat="Computed in code.")
NOT_IN_USE = Use(use="unvalidated", caveat="This is not the judge in use: treat it as a trial.")
NEW_FORMAT = Use(use="unvalidated", caveat="The judge was never validated on this format.")


def scores(
    judge: ProductionJudge, drafts: pd.DataFrame, answers: pd.DataFrame, sizes: GroupSizes
) -> pd.DataFrame:
    """One row per draft and criterion. `row_id` must tell the drafts apart."""
    cell = ["row_id", "criterion"]
    judged = answers[answers["run_index"] == 1][[*cell, "label", "rationale"]]
    repeated = answers[answers["row_id"].isin(answers["row_id"][answers["run_index"] > 1])]
    flipped = (repeated.groupby(cell)["label"].nunique() > 1).astype(object).rename("flipped")
    computed = rule_labels(judge.rules, drafts, sizes)
    parts = [part for part in (judged, computed) if len(part)] or [judged]
    rows = pd.concat(parts).join(flipped, on=cell).merge(drafts, on="row_id")
    rows = rows.assign(**_meaning(judge, rows))
    return rows.assign(route=_routes(judge, rows))


def _meaning(judge: ProductionJudge, rows: pd.DataFrame) -> dict[str, pd.Series]:
    uses = dict.fromkeys(judge.prompt.criteria, NOT_IN_USE) | judge.uses
    uses |= dict.fromkeys(judge.rules, RULE)
    is_judged = ~rows["criterion"].isin(list(judge.rules))
    is_new = is_new_format(judge, rows) & is_judged & bool(judge.uses)
    rubric = judge.prompt.criteria | judge.rules
    passes = [(name, label) for name, entry in rubric.items() for label in entry.passing]
    passed = pd.Series(pd.MultiIndex.from_frame(rows[["criterion", "label"]]).isin(passes))
    essential = [name for name, entry in rubric.items() if entry.essential]
    described = {
        field: rows["criterion"]
        .map({name: getattr(use, field) for name, use in uses.items()})
        .mask(is_new, getattr(NEW_FORMAT, field))
        for field in Use.model_fields
    }
    return described | {
        "passed": passed.astype(object).where(rows["label"].notna()),
        "is_rule": ~is_judged,
        "essential": rows["criterion"].isin(essential),
    }


def _routes(judge: ProductionJudge, rows: pd.DataFrame) -> np.ndarray:
    """Only automated criteria and rules decide alone, and only with a label that held steady."""
    decides = (rows["use"] == "automate") & rows["label"].notna() & ~rows["flipped"].isin([True])
    fails = decides & rows["passed"].isin([False])
    sent_back = rows["row_id"].isin(rows["row_id"][fails])
    undecided = rows["row_id"].isin(rows["row_id"][~decides])
    cases = [is_new_format(judge, rows), sent_back, undecided]
    return np.select(cases, ["editor", "back", "editor"], "on").astype(object)


def is_new_format(judge: ProductionJudge, rows: pd.DataFrame) -> pd.Series:
    return ~rows["format"].fillna("").isin([format_ or "" for format_ in judge.formats])
