"""Drafts that must stay together, and an order of drafts that depends on their ids alone."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from judge_pipeline.storage.files import digest


def copy_keys(texts: pd.Series) -> pa.Array:
    """Equal for texts that differ only in case, spacing and punctuation."""
    whole = pa.array(texts, pa.large_string())
    plain = pc.utf8_lower(pc.utf8_normalize(whole, "NFKC"))
    letters = pc.replace_substring_regex(plain, r"[^\p{L}\p{N}]+", "")
    return pc.if_else(pc.equal(letters, ""), whole, letters)


def unit_ids(drafts: pd.DataFrame) -> NDArray[np.int64]:
    """One number for all drafts that are linked as copies, by id, or by `group`."""
    units = np.asarray(copy_keys(drafts["text"]).dictionary_encode().indices, dtype=np.int64)
    for column in ("row_id", "group"):
        links = pd.factorize(drafts[column])[0] if column in drafts else np.empty(0, np.int64)
        linked = np.flatnonzero(links >= 0)
        if len(linked) > links.max(initial=-1) + 1:
            units = _join(units, linked, links[linked])
    return units


def related(drafts: pd.DataFrame, others: pd.DataFrame) -> NDArray[np.bool_]:
    """Which of `drafts` share a unit with any of `others`."""
    if others.empty or drafts.empty:
        return np.zeros(len(drafts), dtype=bool)
    columns = ["row_id", "text", "group"]
    both = [frame.reindex(columns=columns).astype(object) for frame in (drafts, others)]
    units = unit_ids(pd.concat(both))
    return np.isin(units[: len(drafts)], units[len(drafts) :])


def shuffle_key(ids: pd.Series, seed: object) -> NDArray[np.uint64]:
    return pd.util.hash_array(ids.to_numpy(object), hash_key=digest(seed), categorize=False)


def shuffled(drafts: pd.DataFrame, seed: object) -> pd.DataFrame:
    return drafts.iloc[np.argsort(shuffle_key(drafts["row_id"], seed), kind="stable")]


def _join(
    units: NDArray[np.int64], rows: NDArray[np.int64], links: NDArray[np.int64]
) -> NDArray[np.int64]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_link = units.max() + 1
    size = first_link + links.max() + 1
    edges = coo_array((np.ones(len(rows), bool), (units[rows], first_link + links)), (size, size))
    return np.asarray(connected_components(edges, directed=False)[1][units], dtype=np.int64)
