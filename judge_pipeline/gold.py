"""Gold labels: what the raters, and then an adjudicator, settled on."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judge_pipeline.study.rubric import Criterion
from judge_pipeline.study.settings import Settings
from judge_pipeline.tables.evidence import GOLD_LABELS

STATUSES = np.array(["adjudicated", "disputed", "single", "majority", "agreed"], dtype=object)


def gold_labels(
    settings: Settings, ratings: pd.DataFrame, adjudications: pd.DataFrame
) -> pd.DataFrame:
    """An adjudication wins; else the median, or the mode if unordered. Ties share the draft."""
    return GOLD_LABELS.stack(
        _settle(
            name,
            criterion,
            ratings[ratings["criterion"] == name],
            adjudications[adjudications["criterion"] == name].drop_duplicates(
                "row_id", keep="last"
            ),
        )
        for name, criterion in settings.criteria.items()
    )


def _settle(
    name: str, criterion: Criterion, ratings: pd.DataFrame, rulings: pd.DataFrame
) -> pd.DataFrame:
    scale = pd.Index(criterion.scale)
    codes, row_ids = pd.factorize(pd.concat([ratings["row_id"], rulings["row_id"]]), sort=True)
    rated, ruled = codes[: len(ratings)], codes[len(ratings) :]
    votes = np.zeros((len(row_ids), len(scale)), dtype=np.int64)
    np.add.at(votes, (rated, scale.get_indexer(pd.Index(ratings["label"]))), 1)

    wins = _medians(votes) if criterion.ordered else votes == votes.max(axis=1, keepdims=True)
    wins[ruled] = False
    wins[ruled, scale.get_indexer(pd.Index(rulings["label"]))] = True
    is_ruled = np.isin(np.arange(len(row_ids)), ruled)
    winners, borderline = wins.sum(axis=1), (votes > 0).sum(axis=1) > 1
    status = np.select([is_ruled, winners > 1, votes.sum(axis=1) == 1, borderline], range(4), 4)

    rows, labels = np.nonzero(wins)
    settled = pd.DataFrame(
        {
            "row_id": row_ids[rows],
            "criterion": name,
            "label": scale[labels],
            "share": 1 / winners[rows],
            "status": STATUSES[status[rows]],
            "borderline": borderline[rows],
        }
    )
    reasons = rulings[["adjudicator", "reason"]].set_axis(ruled).reindex(rows)
    return settled.join(reasons.reset_index(drop=True))


def _medians(votes: NDArray[np.int64]) -> NDArray[np.bool_]:
    """The middle label, or both middle labels of an even number of votes."""
    total = votes.sum(axis=1, keepdims=True)
    up_to = votes.cumsum(axis=1)
    return np.asarray((votes > 0) & (2 * up_to >= total) & (2 * (up_to - votes) <= total))
