"""Confusion tables, with each side's distribution of labels in the margins."""

from collections.abc import Iterator
from typing import NamedTuple

from judge_pipeline.report.results import Results, grouped


class Confusion(NamedTuple):
    """`counts` has a line for each gold label and a column for each of the judge's."""

    criterion: str
    gold_labels: list[str]
    labels: list[str]
    counts: list[list[float]]
    gold_shares: list[float]
    shares: list[float]


def confusions(results: Results, candidate: str) -> Iterator[Confusion]:
    for name, rows in grouped(results.rows("confusion", candidate=candidate), "criterion").items():
        found = {(row["gold_label"], row["label"]): row["rows"] for row in rows}
        total = sum(found.values())
        if not total:
            continue
        scale = results.criteria[name]["scale"]
        labels = [*scale, None] if any(found.get((gold, None)) for gold in scale) else scale
        counts = [[found.get((gold, label), 0) for label in labels] for gold in scale]
        yield Confusion(
            name,
            scale,
            ["no reply" if label is None else label for label in labels],
            counts,
            [sum(line) / total for line in counts],
            [sum(column) / total for column in zip(*counts, strict=True)],
        )
