"""Array arithmetic whose result does not depend on the order of its inputs."""

import math

import numpy as np

from domain.packs.corpus import Floats, Ints

_ROUNDER = 2.0**32
"""Adding this and subtracting it again rounds a float to a multiple of 2**-20."""
_STEPS = 32
_POWERS = np.array([round(math.exp(-step / _STEPS), 12) for step in range(20 * _STEPS)])


def total(index: Ints, values: Floats, size: int) -> Floats:
    """Sum the values by index. They are rounded first, so that the sums are exact."""
    rounded = values + _ROUNDER
    rounded -= _ROUNDER
    return np.bincount(index, rounded, size).astype(float, copy=False)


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


def exp(values: Floats) -> Floats:
    """Of values that are not above 0, in steps. numpy's differs between processors."""
    return np.asarray(_POWERS.take(np.rint(values * -_STEPS).astype(int), mode="clip"))


def spread(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every index within the ranges, after the number of the range that it lies in."""
    sizes = stops - starts
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (stops - sizes.cumsum())[owner]


def join(wanted: Ints, ordered: Ints) -> tuple[Ints, Ints]:
    """Every pair of an index into `wanted` and an index into `ordered` with equal values."""
    return spread(ordered.searchsorted(wanted), ordered.searchsorted(wanted, side="right"))


def distinct(values: Ints) -> Ints:
    """As `np.unique`, which hashes whole numbers where sorting them is several times quicker."""
    ordered = np.sort(values)
    return np.compress(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)], ordered)
