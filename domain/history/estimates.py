"""Shares and means, each with its 95% interval."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec import Struct

_Z = 1.96


class Estimate(Struct, frozen=True):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


def share(count: int, total: int) -> Estimate | None:
    """Wilson's interval, which is also valid for few runs and for shares near 0 or 1."""
    return _wilson(count, total) if total else None


def _wilson(count: float, total: float) -> Estimate:
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return _rounded(count / total, middle - margin, middle + margin)


def mean(values: Sequence[float]) -> Estimate | None:
    if len(values) < 2:
        return None
    middle, margin = fmean(values), _Z * stdev(values) / math.sqrt(len(values))
    return _rounded(middle, max(middle - margin, 0), middle + margin)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Newcombe's interval for one share less the other."""
    gap = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return _rounded(gap, gap - below, gap + above)


class Tally(NamedTuple):
    hits: int
    total: int


def stratified_difference(strata: Sequence[tuple[Tally, Tally]]) -> Estimate | None:
    """One share less the other, compared within each stratum. No total may be 0.

    Pooling would credit a group with the ease of the strata in which it is common. Instead both
    groups give each stratum its Mantel-Haenszel weight. With one stratum this is `difference`.
    """
    if not strata:
        return None
    weights = [one.total * other.total / (one.total + other.total) for one, other in strata]
    ones, others = zip(*strata, strict=True)
    return difference(_weighted_share(ones, weights), _weighted_share(others, weights))


def _weighted_share(tallies: Sequence[Tally], weights: Sequence[float]) -> Estimate:
    """The interval is that of an unweighted sample that is as precise (Kish's effective size)."""
    value = fmean([one.hits / one.total for one in tallies], weights)
    spread = sum(weight**2 / one.total for one, weight in zip(tallies, weights, strict=True))
    size = sum(weights) ** 2 / spread
    return _wilson(min(value, 1) * size, size)


def _rounded(*values: float) -> Estimate:
    return Estimate(*(round(value, 4) + 0.0 for value in values))
