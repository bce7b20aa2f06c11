"""A selection's candidates as bars on one scale: gains right of zero, and costs left of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.packs.candidate import Candidate
from domain.packs.weights import GROUPS

WIDTH = 100

_COLOURS = {one.name: f"hue-{at}" for at, group in enumerate(GROUPS.values()) for one in group}


class Segment(NamedTuple):
    signal: str
    share: float
    colour: str
    start: float
    width: float


class Bar(NamedTuple):
    rank: int
    candidate: Candidate
    segments: list[Segment]


class Bars:
    groups = tuple(GROUPS)
    """Each has a colour, which is the same in every pack."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        gain, cost = (max((_total(one, sign) for one in candidates), default=0) for sign in (1, -1))
        self._unit = WIDTH / (gain + cost or 1)
        self.zero = cost * self._unit
        bars = [Bar(at, one, list(self._segments(one))) for at, one in enumerate(candidates, 1)]
        self.admitted = [bar for bar in bars if bar.candidate.form]
        self.left_out = [bar for bar in bars if not bar.candidate.form]

    def _segments(self, candidate: Candidate) -> Iterator[Segment]:
        """Colours come in the same order in every bar, so that the eye can compare them."""
        left = right = self.zero
        shares = sorted(candidate.signals.items(), key=lambda one: _COLOURS.get(one[0], "rest"))
        for name, share in shares:
            width = abs(share) * self._unit
            if share > 0:
                yield Segment(name, share, _COLOURS.get(name, "rest"), right, width)
                right += width
            else:
                left -= width
                yield Segment(name, share, "cost", left, width)


def _total(candidate: Candidate, sign: int) -> float:
    return sum(max(sign * share, 0) for share in candidate.signals.values())
