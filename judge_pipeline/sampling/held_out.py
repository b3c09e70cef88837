"""Draws a round's held-out slices, and works out the working pool that they leave."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from judge_pipeline.errors import BadInputError
from judge_pipeline.sampling.draw import Urn, strata_of, weighted
from judge_pipeline.sampling.units import related
from judge_pipeline.study.settings import Holdout
from judge_pipeline.tables.evidence import DRAFTS, SPLITS

# A later slice takes at most this share of what is left, so a small archive keeps a working pool.
MOST_OF_THE_REST = 1 / 3


def draw_holdout(
    holdout: Holdout, archive: pd.DataFrame, labelled: Collection[str], barred: pd.DataFrame
) -> pd.DataFrame:
    """The holdout and the tiebreak slice, with no draft that is related to a `barred` one."""
    archive = archive.assign(stratum=strata_of(archive, holdout.strata))
    urn = Urn(archive, holdout.seed)
    urn.remove(related(archive, barred))
    has_labels = archive["row_id"].isin(labelled).to_numpy()
    size = min(max(1, round(holdout.share * len(archive))), holdout.cap or len(archive))
    main = urn.draw(size, has_labels)
    if main.empty:
        raise BadInputError(
            f"No holdout of {size:,} drafts can be drawn: each group, or set of copies, is larger "
            "than that or holds an example. `group` should link only the variants of one piece."
        )
    tiebreak = urn.draw(_shrunk(holdout.tiebreak, urn), has_labels)
    return join_slices(holdout=weighted(main, archive), tiebreak=weighted(tiebreak, archive))


def draw_fresh(
    holdout: Holdout,
    pool: pd.DataFrame,
    labelled: Collection[str],
    barred: pd.DataFrame,
    seed: str,
) -> pd.DataFrame:
    """Drafts marked `is_new` first; older ones only to fill the slice."""
    pool = pool.assign(stratum=strata_of(pool, holdout.strata))
    urn = Urn(pool, [holdout.seed, seed])
    urn.remove(related(pool, barred))
    has_labels = pool["row_id"].isin(labelled).to_numpy()
    size = _shrunk(holdout.fresh, urn)
    new = urn.draw(size, has_labels, among=pool["is_new"].to_numpy())
    older = urn.draw(size - len(new), has_labels)
    return join_slices(fresh=pd.concat([new, older]).assign(weight=1.0))


def join_slices(**slices: pd.DataFrame) -> pd.DataFrame:
    return DRAFTS.stack(rows.assign(split=split) for split, rows in slices.items())


def splits(holdout: Holdout, archive: pd.DataFrame, frozen: pd.DataFrame) -> pd.DataFrame:
    """A later copy of a held-out draft is in no split: the frozen ones cannot take it in."""
    archive = archive.assign(stratum=strata_of(archive, holdout.strata))
    working = archive[~related(archive, frozen)].sort_values("row_id")
    rows = SPLITS.stack([frozen, working.assign(split="working", weight=1.0)])
    return rows[~rows["row_id"].isin(holdout.withdrawn)]


def drift_notes(archive: pd.DataFrame, frozen: pd.DataFrame) -> list[str]:
    """How the archive has moved away from the frozen drafts."""
    drawn = frozen[frozen["split"].isin(["holdout", "tiebreak"])]
    is_frozen = archive["row_id"].isin(frozen["row_id"]).to_numpy()
    today = drawn["row_id"].map(archive[is_frozen].set_index("row_id")["text"])
    moved = {"deleted from": today.isna(), "edited in": today.notna() & (today != drawn["text"])}
    notes = [
        f"{rows.sum():,} frozen drafts were {how} the archive (such as "
        f"{drawn['row_id'][rows].iloc[0]}). Their frozen text is still what is judged."
        for how, rows in moved.items()
        if rows.any()
    ]
    if late := np.count_nonzero(related(archive, frozen) & ~is_frozen):
        notes.append(f"{late:,} drafts are copies or variants of held-out ones, and are not used.")
    return notes


def _shrunk(size: int, urn: Urn) -> int:
    return min(size, int(urn.left.sum() * MOST_OF_THE_REST))
