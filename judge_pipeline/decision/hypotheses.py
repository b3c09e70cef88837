"""What the evidence says of each hypothesis, for each candidate."""

from math import isnan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from judge_pipeline.analysis.cells import Cells, cells_by_candidate
from judge_pipeline.analysis.outcome_validation import Published, too_few_campaigns
from judge_pipeline.analysis.probe_replies import label_steps
from judge_pipeline.stats.bootstrap import ratio
from judge_pipeline.stats.estimate import Array, Estimate
from judge_pipeline.stats.kappa import kappa_influence
from judge_pipeline.stats.kappa_gap import kappa_gap
from judge_pipeline.stats.tracking import Tracking, tracking
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.protocol import HUMANS, HYPOTHESES

PREDICTED_BIASES = {
    "position": "the first draft",
    "length": "longer text",
    "self_preference": "its own family's drafts",
}


class Conclusion(NamedTuple):
    verdict: str
    note: str


def hypotheses(
    settings: Settings,
    drafts: pd.DataFrame,
    gold_labels: pd.DataFrame,
    judgments: pd.DataFrame,
    bias: pd.DataFrame,
    outcomes: pd.DataFrame,
    outcome_judgments: pd.DataFrame,
) -> pd.DataFrame:
    """H1, H2 and the three parts of H3, for each candidate that was run."""
    published = Published(settings, gold_labels, outcomes, outcome_judgments)
    pooled = bias[bias["criterion"] == "all"].to_dict("records")
    tests = {(row["candidate"], row["test"]): row for row in pooled}
    rows = []
    for name, cells in cells_by_candidate(settings, drafts, gold_labels, judgments).items():
        conclusions = {
            "H1": _h1([c.within("holdout") for c in cells], settings.selection.kappa_floor),
            "H2": _h2(settings, name, published),
            **{f"H3_{test}": _h3(test, tests.get((name, test))) for test in PREDICTED_BIASES},
        }
        rows += [
            {"candidate": name, "hypothesis": hypothesis, **conclusion._asdict()}
            for hypothesis, conclusion in conclusions.items()
        ]
    return HYPOTHESES.frame(rows)


def _h1(cells: list[Cells], floor: float) -> Conclusion:
    """Agreement is substantial on checkable criteria, and lower on subjective ones."""
    measured = [(c, c.confusion().kappa()) for c in cells]
    measured = [(c, kappa) for c, kappa in measured if not isnan(kappa.estimate)]
    is_checkable = np.array([c.panel.criterion.kind == "checkable" for c, _ in measured])
    if is_checkable.all() or not is_checkable.any():
        return Conclusion("not_tested", "Needs a kappa on a checkable and a subjective criterion.")
    influences = np.zeros((len(measured), len(cells[0].panel.ids)))
    for pulls, (c, kappa) in zip(influences, measured, strict=True):
        pulls[c.rows] = kappa_influence(c.gold, c.judged, kappa.estimate)
    gap = kappa_gap([kappa for _, kappa in measured], influences, is_checkable)
    checkable = {c.panel.name: k for c, k in measured if c.panel.criterion.kind == "checkable"}
    verdict, words = _h1_conclusion(checkable, gap, floor)
    figures = f"Mean kappa, checkable less subjective: {_figure(gap)}."
    partial = next(filter(None, (c.partial for c in cells)), None)
    return Conclusion(verdict, " ".join(filter(None, [words, figures, partial])))


def _h1_conclusion(checkable: dict[str, Estimate], gap: Estimate, floor: float) -> Conclusion:
    if below := [name for name, kappa in checkable.items() if kappa.high < floor]:
        return Conclusion("contradicted", f"Kappa is below {floor:g} on {', '.join(below)}.")
    if gap.high < 0:
        return Conclusion("contradicted", "Agreement is higher on the subjective criteria.")
    if unsure := [name for name, kappa in checkable.items() if kappa.low < floor]:
        return Conclusion(
            "inconclusive", f"Kappa is not shown to reach {floor:g} on {', '.join(unsure)}."
        )
    reached = f"Kappa reaches {floor:g} on every checkable criterion"
    if gap.low > 0:
        return Conclusion("supported", f"{reached}, and is lower on the subjective ones.")
    return Conclusion("inconclusive", f"{reached}, but is not shown to be lower on the others.")


def _h2(settings: Settings, candidate: str, published: Published) -> Conclusion:
    """Scores follow human scores, and follow clicks less closely."""
    if candidate not in published.scores:
        return Conclusion("not_tested", "It scored no published variant; see data.outcomes.")
    judge, humans = _totals(settings, published.scores[candidate], published.scores[HUMANS])
    if np.isnan(humans).all():
        return Conclusion("not_tested", "No published variant has both a score and a gold label.")
    every = published.variants(judge)
    comparable = every.comparable()
    variants = every.where(comparable)
    if reason := too_few_campaigns(variants):
        return Conclusion("not_tested", f"{reason} Only variants with gold labels count.")
    found = tracking(variants, humans[comparable])
    if np.isnan(found).any():
        return Conclusion("inconclusive", "Human scores or click rates hardly vary in a campaign.")
    verdict, words = h2_conclusion(found)
    return Conclusion(
        verdict,
        f"{words} Within {variants.campaigns} campaigns, scores correlate {_figure(found.humans)} "
        f"with human scores and {_figure(found.clicks)} with click rates. "
        "This is association, not cause.",
    )


def h2_conclusion(found: Tracking) -> Conclusion:
    """A gap counts only beyond what noise in the clicks would open by itself."""
    if found.humans.high < 0:
        return Conclusion("contradicted", "Scores run against human scores.")
    if found.gap.high < 0:
        return Conclusion("contradicted", "Scores follow clicks more closely than human scores.")
    if found.humans.low <= 0:
        return Conclusion("inconclusive", "Scores are not shown to follow human scores.")
    if found.gap.low <= 0:
        return Conclusion("inconclusive", "Scores are not shown to follow clicks less closely.")
    if found.signal.low <= 0 or found.gap_beyond_noise.low <= 0:
        return Conclusion("inconclusive", "Noise in the clicks could alone explain the gap.")
    return Conclusion("supported", "Scores follow human scores, and clicks less closely.")


def _totals(settings: Settings, *scorers: dict[str, Array]) -> Array:
    """Each scorer's weighted total from 0 to 1, over the criteria that all scored on a variant."""
    criteria = settings.criteria
    heights = np.array(
        [[scores[n] / label_steps(c).max() for n, c in criteria.items()] for scores in scorers]
    )
    weights = np.isfinite(heights).all(axis=0) * np.array([[c.weight] for c in criteria.values()])
    return ratio(np.nansum(heights * weights, axis=1), weights.sum(axis=0)).round(9)


def _h3(test: str, row: dict[Any, Any] | None) -> Conclusion:
    """The judge is biased, in the direction predicted."""
    if row is None or row["verdict"] == "not_tested":
        return Conclusion("not_tested", row["note"] if row else "The bias test was not made.")
    note = f"Predicted: a liking for {PREDICTED_BIASES[test]}. {row['note']}"
    if row["verdict"] == "too_few_data":
        return Conclusion("inconclusive", note)
    as_predicted = row["verdict"] == "detected" and row["estimate"] > 0
    return Conclusion("supported" if as_predicted else "contradicted", note)


def _figure(figure: Estimate) -> str:
    return f"{figure.estimate:.2f} ({figure.low:.2f} to {figure.high:.2f})"
