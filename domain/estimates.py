"""Shares and means, each with its 95% interval."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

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
    """Wilson's interval, which stays honest for few runs and for shares near 0 or 1."""
    if not total:
        return None
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return _rounded(count / total, middle - reach, middle + reach)


def mean(values: Sequence[float]) -> Estimate | None:
    if len(values) < 2:
        return None
    middle, reach = fmean(values), _Z * stdev(values) / math.sqrt(len(values))
    return _rounded(middle, max(middle - reach, 0), middle + reach)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Newcombe's interval for one share less the other."""
    gap = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return _rounded(gap, gap - below, gap + above)


def _rounded(*values: float) -> Estimate:
    return Estimate(*(round(value, 4) + 0.0 for value in values))
