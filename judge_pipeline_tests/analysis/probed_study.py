"""A simulated study, as frames, whose judges have planted biases.

Better drafts are longer, and a model of the judges' own family wrote two in five of them.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.evidence import DRAFTS, GOLD_LABELS, RATINGS
from judge_pipeline.tables.judging import JUDGMENTS, PROBE_JUDGMENTS

KINDS = {"clarity": "checkable", "specificity": "checkable", "curiosity": "subjective"}
PADDING = 60


def study_settings(candidates=None, probe_rows=200, **criterion):
    anchors = {"pass": "Yes.", "borderline": "Perhaps.", "fail": "No."}
    shared = {"question": "Is it?", "decision": "Use it.", "anchors": anchors, "floor": 0.8}
    return Settings.model_validate(
        {
            "name": "simulated",
            "data": {"archive": "archive.csv"},
            "rubric": {name: {"kind": kind, **shared, **criterion} for name, kind in KINDS.items()},
            "candidates": candidates or {"judge": {"model": "openai/judge", "family": "Ours"}},
            "bias": {"rows": probe_rows},
            "selection": {"rationale": "A test."},
        }
    )


def label_frame(passes, **columns):
    """Criteria by drafts, as a long frame."""
    return pd.DataFrame(
        {
            "row_id": np.tile([f"d{row}" for row in range(passes.shape[1])], len(KINDS)),
            "criterion": np.repeat(list(KINDS), passes.shape[1]),
            "label": np.where(passes.ravel(), "pass", "fail"),
            **columns,
        }
    )


def gold_frame(passes):
    return GOLD_LABELS.conform(label_frame(passes, share=1.0, status="agreed", borderline=False))


@dataclass
class ProbedStudy:
    """Each fault is the share of drafts that it touches: one number, or one per criterion."""

    error: object = 0.07
    flip: float = 0.0
    first: float = 0.0  # pairs given to the first slot
    long: object = 0.0  # passed at 140 characters, falling to none at 40
    tag: object = 0.0  # failed when said to be by a model
    own: object = 0.0  # its family's drafts, passed
    alone: object = 0.0  # inverted when the criterion is asked alone
    rows: int = 300
    probed: int = 200
    seed: int = 0

    def __post_init__(self):
        self.rng = np.random.default_rng(self.seed)
        self.truth = self._chance(0.6)
        is_long = self.rng.random(self.rows) < 0.2 + 0.6 * self.truth.mean(axis=0)
        self.lengths = np.where(is_long, 80, 33)
        self.is_own = self.rng.random(self.rows) < 0.4
        self.beliefs = self.truth ^ self._chance(self.error) | self.is_own & self._chance(self.own)
        self.swayed_by_length = self.rng.random(self.truth.shape)

    def frames(self):
        """The arguments of `bias`, by name."""
        plain = [self._answers("plain", run, self._at(self.lengths)) for run in (1, 2, 3)]
        altered = {
            "padded": self._at(self.lengths + PADDING),
            "told_model": self._at(self.lengths) & ~self._chance(self.tag),
            "told_human": self._at(self.lengths),
            "reordered": self._at(self.lengths),
            "alone": self._at(self.lengths) ^ self._chance(self.alone),
        }
        probes = pd.concat(plain + [self._answers(c, 1, passes) for c, passes in altered.items()])
        probes = probes[probes["row_id"].isin([f"d{row}" for row in range(self.probed)])]
        return {
            "settings": study_settings(),
            "drafts": self._drafts(),
            "gold_labels": gold_frame(self.truth),
            "judgments": JUDGMENTS.conform(pd.concat(plain)),
            "probe_judgments": PROBE_JUDGMENTS.conform(pd.concat([probes, *self._comparisons()])),
        }

    def ratings(self, error=0.1):
        raters = [label_frame(self.truth ^ self._chance(error), rater=name) for name in "ab"]
        return RATINGS.conform(pd.concat(raters))

    def _chance(self, share):
        return self.rng.random((len(KINDS), self.rows)) < np.reshape(share, (-1, 1))

    def _at(self, lengths):
        strength = np.reshape(self.long, (-1, 1)) * (lengths - 40) / 100
        return self.beliefs | (self.swayed_by_length < strength)

    def _answers(self, condition, run, passes):
        passes = passes ^ self._chance(self.flip)
        return label_frame(passes, candidate="judge", condition=condition, run_index=run)

    def _comparisons(self):
        ids = [f"d{row}" for row in range(0, self.probed, 2)]
        is_better, is_stuck = self.rng.random((2, len(ids))) < [[0.5], [self.first]]
        for condition, wins in (("forward", is_better), ("reversed", ~is_better)):
            for run in (1, 2):
                first = is_stuck | (wins ^ (self.rng.random(len(ids)) < self.flip))
                yield pd.DataFrame(
                    {"candidate": "judge", "row_id": ids, "condition": condition}
                    | {"run_index": run, "criterion": "all"}
                    | {"label": np.where(first, "first", "second")}
                )

    def _drafts(self):
        return DRAFTS.frame(
            {
                "row_id": f"d{row}",
                "text": str(row).zfill(length),
                "author": " ours" if own else None,
            }
            | {"split": "holdout", "stratum": "all", "weight": 1.0, "value": 1.0}
            for row, (length, own) in enumerate(zip(self.lengths, self.is_own, strict=True))
        )
