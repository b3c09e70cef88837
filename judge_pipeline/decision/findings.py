"""Everything known about one candidate on one criterion, and the use that it earns."""

from dataclasses import dataclass
from math import isnan

from judge_pipeline.analysis.rater_agreement import RELIABLE_ALPHA
from judge_pipeline.decision.floors import QUALIFIED

RARER_ROWS_NEEDED = 30
# Drafts are scored one at a time, where their order cannot matter.
CAVEAT_ONLY = "position"


@dataclass(frozen=True)
class Findings:
    state: str
    floor: float
    estimate: float
    n: int
    kappa: float
    kappa_low: float
    kappa_floor: float
    failing_rows: float
    more_labels: int | None
    alpha: float
    weak_source: str | None  # the source on which agreement is shown to be lower
    bias: dict[str, str]  # each test's verdict on this criterion
    overall_bias: dict[str, str]  # and over the whole rubric
    is_trained: bool  # a classifier, which no prompt can improve

    @property
    def use(self) -> str:
        if self.state not in QUALIFIED:
            return "human"
        is_proven = (
            self.state == "cleared"
            and self.kappa_low >= self.kappa_floor
            and self.rarer_rows >= RARER_ROWS_NEEDED
        )
        return "automate" if is_proven and not (self.weak_source or self.biases) else "advisory"

    @property
    def biases(self) -> list[str]:
        """The biases detected on this criterion that bear on scoring a single draft."""
        return [t for t, verdict in self.bias.items() if verdict == "detected" and t != CAVEAT_ONLY]

    @property
    def rarer_rows(self) -> float:
        return min(self.failing_rows, self.n - self.failing_rows)

    @property
    def rarer_outcome(self) -> str:
        return "fail" if self.failing_rows <= self.n / 2 else "pass"

    @property
    def raters_disagree(self) -> bool:
        return self.alpha < RELIABLE_ALPHA

    @property
    def is_measured(self) -> bool:
        return not isnan(self.estimate)

    @property
    def has_one_gold_label(self) -> bool:
        return isnan(self.kappa) and not self.rarer_rows

    @property
    def falls_short(self) -> bool:
        """Whether the judge's best guess misses a bar, which more labels would not change."""
        return not (self.estimate >= self.floor and self.kappa >= self.kappa_floor)
