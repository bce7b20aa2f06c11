"""Fitting a linear score so that, in each group of rows, the right ones are the most likely."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from domain.packs.corpus import Bools, Floats

SHRINKAGE = 2.0
"""Draws each weight toward zero, so that a signal which few cases have cannot run away."""


def fit(groups: Sequence[tuple[Floats, Bools]], signed: Sequence[bool]) -> Floats:
    """The weights of the columns. Only the `signed` ones may be negative.

    Each right row competes with the wrong rows of its group, and not with the other right ones.
    """
    groups = [(rows, right) for rows, right in groups if right.any() and not right.all()]
    good = np.concatenate([rows[right] for rows, right in groups])
    bad = np.concatenate([rows[~right] for rows, right in groups])
    rights = np.array([right.sum() for _, right in groups])
    wrongs = np.array([(~right).sum() for _, right in groups])
    of_good, of_bad = (np.repeat(np.arange(len(groups)), sizes) for sizes in (rights, wrongs))
    starts, importance = wrongs.cumsum() - wrongs, 1 / rights[of_good]

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        scores = bad @ weights
        rivals = np.logaddexp.reduceat(scores, starts)
        margins = rivals[of_good] - good @ weights
        errors = importance * expit(margins)
        blame = np.exp(scores - rivals[of_bad]) * np.bincount(of_good, errors)[of_bad]
        loss = importance @ np.logaddexp(0, margins) + SHRINKAGE / 2 * weights @ weights
        return loss, blame @ bad - errors @ good + SHRINKAGE * weights

    bounds = [(None if one else 0, None) for one in signed]
    return minimize(loss_and_slope, np.zeros(len(signed)), jac=True, bounds=bounds, tol=1e-7).x
