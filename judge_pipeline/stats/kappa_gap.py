"""A contrast between the kappas of several criteria that were judged on the same drafts."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from judge_pipeline.stats.estimate import Array, Estimate


def kappa_gap(kappas: Sequence[Estimate], influences: Array, favoured: Array) -> Estimate:
    """The mean kappa of the `favoured` criteria less that of the others.

    Each kappa's own lopsided interval is kept, and they are combined through the correlation
    of their `influences` (criteria by rows): the MOVER method of Zou and Donner (2008).
    """
    estimates, lows, highs = np.array(kappas).T
    contrast = np.where(favoured, 1 / favoured.sum(), -1 / (~favoured).sum())
    # One imagined row apart for each criterion, lest two that never miss count as moving together.
    products = influences @ influences.T + np.eye(len(kappas)) / 2
    correlation = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    down = contrast * np.where(favoured, estimates - lows, highs - estimates)
    up = contrast * np.where(favoured, highs - estimates, estimates - lows)
    gap = float(contrast @ estimates)
    return Estimate(gap, gap - sqrt(down @ correlation @ down), gap + sqrt(up @ correlation @ up))
