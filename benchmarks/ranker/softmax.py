"""Fitting a linear score so that, in each group of rows, the right ones are the most likely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from domain.packs.corpus import Bools, Floats


class Contest(NamedTuple):
    rows: Floats
    given: Floats
    """The part of each row's score that is not fitted."""
    is_right: Bools
    importance: float


def fit(contests: Sequence[Contest], prior: Floats, penalty: Floats, is_signed: Bools) -> Floats:
    """The weights of the columns. `penalty` is the matrix that draws them toward `prior`.

    Each right row competes with the wrong rows of its contest, and not with the other right ones.
    """
    contests = [one for one in contests if one.is_right.any() and not one.is_right.all()]
    rows = np.concatenate([one.rows for one in contests], dtype=np.float32)
    given = np.concatenate([one.given for one in contests])
    is_right = np.concatenate([one.is_right for one in contests])
    contest = np.arange(len(contests)).repeat([len(one.given) for one in contests])
    of_good, of_bad = contest[is_right], contest[~is_right]
    starts = of_bad.searchsorted(np.arange(len(contests)))
    importance = (np.array([one.importance for one in contests]) / np.bincount(of_good))[of_good]

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        scores = given + rows @ weights.astype(np.float32)
        rivals = np.logaddexp.reduceat(scores[~is_right], starts)
        margins = rivals[of_good] - scores[is_right]
        errors, blame = importance * expit(margins), np.empty(len(rows), np.float32)
        shares = np.exp(scores[~is_right] - rivals[of_bad])
        blame[is_right], blame[~is_right] = -errors, shares * np.bincount(of_good, errors)[of_bad]
        pull = penalty @ (weights - prior)
        loss = importance @ np.logaddexp(0, margins) + (weights - prior) @ pull / 2
        return loss, blame @ rows + pull

    bounds = [(None if one else 0, None) for one in is_signed]
    return minimize(loss_and_slope, prior, jac=True, bounds=bounds, tol=1e-7).x
