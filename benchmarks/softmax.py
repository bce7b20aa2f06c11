"""Fitting a linear score so that, in each group of rows, the right ones are the most likely."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from domain.pack.corpus import Bools, Floats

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
    of_good = np.repeat(np.arange(len(groups)), rights)
    of_bad = np.repeat(np.arange(len(groups)), [(~right).sum() for _, right in groups])
    importance = 1 / rights[of_good]

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        good_odds, bad_odds = np.exp(good @ weights), np.exp(bad @ weights)
        all_odds = good_odds + np.bincount(of_bad, bad_odds)[of_good]
        loss = importance @ np.log(all_odds / good_odds) + SHRINKAGE / 2 * weights @ weights
        slope = (bad_odds * np.bincount(of_good, importance / all_odds)[of_bad]) @ bad
        slope += (importance * (good_odds / all_odds - 1)) @ good
        return loss, slope + SHRINKAGE * weights

    bounds = [(-20 if one else 0, 20) for one in signed]
    return minimize(loss_and_slope, np.zeros(len(signed)), jac=True, bounds=bounds, tol=1e-7).x
