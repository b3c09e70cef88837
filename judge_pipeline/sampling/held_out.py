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
) -> tuple[pd.DataFrame, list[str]]:
    """The holdout and tiebreak drafts, none related to a `barred` one, and notes on the draw."""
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
    notes = []
    if urn.linked:
        notes.append(f"{urn.linked:,} drafts have a copy or a group; each set is in one split.")
    if missed := sorted(set(archive["stratum"].unique()) - set(main["stratum"])):
        notes.append(f"The holdout has no draft of {len(missed):,} strata, such as {missed[0]}.")
    return join_slices(holdout=weighted(main, archive), tiebreak=weighted(tiebreak, archive)), notes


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


def splits(
    holdout: Holdout, archive: pd.DataFrame, frozen: pd.DataFrame
) -> tuple[pd.DataFrame, list[str]]:
    """Every draft's split, and notes on how the archive has moved away from the frozen ones."""
    is_barred = related(archive, frozen)
    is_frozen = archive["row_id"].isin(frozen["row_id"]).to_numpy()
    notes = _edits(archive[is_frozen], frozen[frozen["split"].isin(["holdout", "tiebreak"])])
    # A later copy of a held-out draft is in no split, since the frozen ones cannot take it in.
    if late := np.count_nonzero(is_barred & ~is_frozen):
        notes.append(f"{late:,} drafts are copies or variants of held-out ones, and are not used.")
    working = archive[["row_id"]].assign(
        split="working", stratum=strata_of(archive, holdout.strata), weight=1.0
    )
    rows = SPLITS.stack([frozen, working[~is_barred].sort_values("row_id")])
    return rows[~rows["row_id"].isin(holdout.withdrawn)], notes


def _edits(archive: pd.DataFrame, drawn: pd.DataFrame) -> list[str]:
    today = drawn["row_id"].map(archive.set_index("row_id")["text"])
    moved = {"deleted from": today.isna(), "edited in": today.notna() & (today != drawn["text"])}
    return [
        f"{rows.sum():,} frozen drafts were {how} the archive (such as "
        f"{drawn['row_id'][rows].iloc[0]}). Their frozen text is still what is judged."
        for how, rows in moved.items()
        if rows.any()
    ]


def _shrunk(size: int, urn: Urn) -> int:
    return min(size, int(urn.left.sum() * MOST_OF_THE_REST))
