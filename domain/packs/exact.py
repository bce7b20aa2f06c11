"""Array arithmetic whose result does not depend on the order of its inputs."""

import numpy as np

from domain.packs.corpus import Floats, Ints

_ROUNDER = 2.0**32
"""Adding this and subtracting it again rounds a float to a multiple of 2**-20."""


def total(index: Ints, values: Floats, size: int) -> Floats:
    """Sum the values by index. They are rounded first, so that the sums are exact."""
    return np.bincount(index, values + _ROUNDER - _ROUNDER, size).astype(float, copy=False)


def greatest(index: Ints, values: Floats, size: int) -> Floats:
    """The greatest value at each index, or 0."""
    result = np.zeros(size)
    np.maximum.at(result, index, values)
    return result


def best(scores: Floats, among: Ints, count: int) -> Ints:
    """The `count` highest scoring of the given indices, best first. A tie goes to the lower."""
    if len(among) > count:
        among = among[scores[among] >= np.partition(scores[among], -count)[-count]]
    return among[np.lexsort((among, -scores[among]))[:count]]


def saturate(values: Floats | Ints, half: float) -> Floats:
    """Map 0..infinity onto 0..1, reaching one half at `half`."""
    return np.asarray(values / (values + half), dtype=np.float64)
