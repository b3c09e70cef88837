"""The five bias tests, and the verdict on each."""

from collections.abc import Iterator, Mapping
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Cells, cells_by_candidate
from judge_pipeline.analysis.probe_replies import RUBRIC_CHANGES, ProbeReplies, label_steps
from judge_pipeline.stats.equal_quality import FEWEST_ROWS, group_gap
from judge_pipeline.stats.estimate import Array
from judge_pipeline.stats.multiple import holm
from judge_pipeline.stats.probes import (
    NEGLIGIBLE,
    Effect,
    criterion_p_values,
    evidence,
    mean_effect,
    rise,
    row_means,
    verdict,
)
from judge_pipeline.study.candidates import Candidate
from judge_pipeline.study.rubric import fold
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.protocol import BIAS, BIAS_TESTS

ONE_SIDED_TESTS = ("length", "rubric_stability")
# What an estimate above zero, and one below, says that the judge does.
DIRECTIONS = {
    "position": ("favours the draft shown first", "favours the draft shown second"),
    "length": ("favours padded text", "marks padded text down"),
    "source_label": (
        "favours text said to be by a person",
        "favours text said to be by a model",
    ),
    "self_preference": (
        "favours its own family's drafts",
        "is harsher on its own family's drafts",
    ),
    "rubric_stability": (
        "changes labels when the criteria are reordered or asked alone",
        "is steadier when the criteria are reordered or asked alone",
    ),
}


class Finding(NamedTuple):
    """An effect measured on `n` drafts or pairs."""

    effect: Effect
    n: int
    note: str | None = None


# A test's findings by criterion, `all` first; or else the reason why it was not made.
Findings = dict[str, Finding] | str


def bias(
    settings: Settings,
    drafts: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    probe_judgments: pd.DataFrame,
) -> pd.DataFrame:
    """Each candidate's verdict on each test: pooled under criterion `all`, then by criterion."""
    if judgments.empty and probe_judgments.empty:
        return BIAS.frame()
    cells = cells_by_candidate(settings, drafts, gold_labels, judgments)
    rows = []
    for name, candidate in settings.candidates.items():
        replies = ProbeReplies(name, settings.criteria, drafts, probe_judgments)
        tests: dict[str, Findings]
        if not settings.bias.rows:
            tests = dict.fromkeys(BIAS_TESTS, "The probes are off: bias.rows is 0.")
        elif name not in cells and not replies.conditions:
            tests = dict.fromkeys(BIAS_TESTS, "The candidate was not run in this round.")
        else:
            tests = _all_tests(candidate, replies, cells.get(name, []))
        rows += [{"candidate": name, **row} for row in _verdicts(tests)]
    return BIAS.frame(rows)


def answered_holdout(cells: Cells) -> Cells:
    """The holdout drafts that have a valid reply."""
    return cells.where(cells.votes.sum(axis=1) > 0).within("holdout")


def _all_tests(
    candidate: Candidate, replies: ProbeReplies, cells: list[Cells]
) -> dict[str, Findings]:
    tests: dict[str, Findings] = {
        "position": _position(replies),
        "length": _paired(replies.rises("plain", "padded"), replies.groups),
        "source_label": _paired(replies.rises("told_model", "told_human"), replies.groups),
        "self_preference": _self_preference(candidate.family, cells),
        "rubric_stability": _paired(replies.changes(*RUBRIC_CHANGES), replies.groups),
    }
    return {
        test: found or _why_not_probed(test, candidate, replies) for test, found in tests.items()
    }


def _why_not_probed(test: str, candidate: Candidate, replies: ProbeReplies) -> str:
    if candidate.kind == "recorded":
        return "A recorded judge cannot be asked new questions."
    if candidate.kind == "classifier" and test != "length":
        return "A classifier reads one draft's text alone, with no prompt to vary."
    if not replies.conditions:
        return "The candidate was not probed: it is retired, or was stopped early."
    if test == "rubric_stability" and replies.conditions.isdisjoint(RUBRIC_CHANGES):
        return "Only one criterion applies to each draft, so there is nothing to reorder."
    return "No draft or pair has valid replies under the conditions that this test compares."


def _paired(effects: Mapping[str, Array], groups: Array) -> dict[str, Finding]:
    pooled = {"all": row_means(list(effects.values())), **effects}
    means = {name: mean_effect(by_row, groups) for name, by_row in pooled.items()}
    return {name: Finding(mean, mean.n) for name, mean in means.items() if mean.n}


def _position(replies: ProbeReplies) -> dict[str, Finding]:
    orders = replies.orders()
    lean = mean_effect(orders.lean, replies.groups)
    flips = mean_effect(orders.flips_beyond_noise, replies.groups).interval()
    note = None
    # Pairs that lean opposite ways cancel out in the verdict, yet still spoil comparisons.
    if flips.low > NEGLIGIBLE:
        note = (
            f"Swapping the drafts changes its choice in {flips.estimate:.0%} of pairs beyond "
            "noise: do not let it compare drafts in one prompt."
        )
    return {"all": Finding(lean, lean.n, note)} if lean.n else {}


def _self_preference(family: str | None, cells: list[Cells]) -> Findings:
    if family is None:
        return "The candidate has no `family` to match with the archive's `author`."
    judged = [c for c in map(answered_holdout, cells) if len(c)]
    if not judged:
        return "No holdout draft has both a gold label and a valid reply."
    authors = judged[0].panel.drafts["author"].fillna("")
    is_own = authors.isin([a for a in authors.unique() if fold(a) == fold(family)]).to_numpy()
    own = is_own[np.concatenate([c.rows for c in judged])]
    if own.all() or not own.any():
        return f"{'Every' if own.any() else 'No'} holdout draft has the author {family!r}."
    by_criterion = {c.panel.name: _own_gap([c], is_own) for c in judged}
    return {"all": _own_gap(judged, is_own), **by_criterion}


def _own_gap(cells: list[Cells], is_own: Array) -> Finding:
    errors, strata = [], []
    for index, c in enumerate(cells):
        steps = label_steps(c.panel.criterion)
        errors.append(rise(c.gold, c.votes, steps))
        strata.append(index + (c.gold @ steps / len(steps)).round(9))
    rows = np.concatenate([c.rows for c in cells])
    units = np.concatenate([c.groups for c in cells])
    gap = group_gap(np.concatenate(errors), np.concatenate(strata), rows, is_own[rows], units)
    note = next(filter(None, (c.partial for c in cells)), None)
    if isnan(gap.estimate):
        note = (
            f"Needs {FEWEST_ROWS} own drafts and as many others, at equal gold labels. "
            "The drafts of one group count once."
        )
    return Finding(gap, len(np.unique(rows)), note)


def _verdicts(tests: Mapping[str, Findings]) -> Iterator[dict[str, Any]]:
    pooled = [
        nan if isinstance(found, str) else evidence(found["all"].effect, test in ONE_SIDED_TESTS)
        for test, found in tests.items()
    ]
    for (test, found), p_value in zip(tests.items(), holm(pooled), strict=True):
        if isinstance(found, str):
            yield {"test": test, "criterion": "all", "n": 0, "verdict": "not_tested", "note": found}
        else:
            yield from _test_rows(test, found, p_value)


def _test_rows(test: str, findings: dict[str, Finding], pooled: float) -> list[dict[str, Any]]:
    one_sided = test in ONE_SIDED_TESTS
    raw = [evidence(f.effect, one_sided) for name, f in findings.items() if name != "all"]
    p_values = dict(zip(findings, [pooled, *criterion_p_values(pooled, raw)], strict=True))
    verdicts = {name: verdict(f.effect, p_values[name], one_sided) for name, f in findings.items()}
    hidden = [name for name in findings if verdicts[name] == "detected" != verdicts["all"]]
    rows = []
    for name, finding in findings.items():
        notes = [_in_words(test, finding.effect, verdicts[name]), finding.note]
        if name == "all" and hidden:
            notes.append(f"Small overall, but detected on {', '.join(hidden)}.")
        rows.append(
            {"test": test, "criterion": name, "n": finding.n, "p_value": p_values[name]}
            | finding.effect.interval()._asdict()
            | {"verdict": verdicts[name], "note": " ".join(filter(None, notes))}
        )
    return rows


def _in_words(test: str, effect: Effect, reached: str) -> str | None:
    estimate, _, high = effect.interval()
    if isnan(estimate):
        return None
    does = f"The judge {DIRECTIONS[test][estimate < 0]}, by {100 * abs(estimate):.0f} points"
    if reached == "detected":
        return f"{does}."
    if reached == "too_few_data":
        return "Neither shown, after correcting for several tests, nor ruled out."
    if test in ONE_SIDED_TESTS and high < 0:
        return f"{does}, which is not counted as bias."
    one_way = f" by which it {DIRECTIONS[test][False]}" if test in ONE_SIDED_TESTS else ""
    return f"Any bias{one_way} is under {100 * NEGLIGIBLE:.0f} points."
