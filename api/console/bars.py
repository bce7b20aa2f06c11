"""A selection's candidates as bars on one scale: gains right of zero, and costs left of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.pack.candidate import Candidate

COLOURS = 6
WIDTH = 100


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
    """The signals that weigh most here have a colour each, and the rest share one."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        weighed: Counter[str] = Counter()
        for item in candidates:
            if item.form:
                weighed.update({name: one for name, one in item.signals.items() if one > 0})
        heaviest = weighed.most_common(COLOURS)
        self.colours = {name: f"hue-{at}" for at, (name, _) in enumerate(heaviest)}
        gain, cost = (max((_total(one, sign) for one in candidates), default=0) for sign in (1, -1))
        self._unit = WIDTH / (gain + cost or 1)
        self.zero = cost * self._unit
        bars = [Bar(at, one, list(self._segments(one))) for at, one in enumerate(candidates, 1)]
        self.admitted = [bar for bar in bars if bar.candidate.form]
        self.left_out = [bar for bar in bars if not bar.candidate.form]

    def _segments(self, candidate: Candidate) -> Iterator[Segment]:
        """Colours come in the same order in every bar, so that the eye can compare them."""
        left = right = self.zero
        shares = sorted(candidate.signals.items(), key=lambda one: self.colours.get(one[0], "rest"))
        for name, share in shares:
            width = abs(share) * self._unit
            if share > 0:
                yield Segment(name, share, self.colours.get(name, "rest"), right, width)
                right += width
            else:
                left -= width
                yield Segment(name, share, "cost", left, width)


def _total(candidate: Candidate, sign: int) -> float:
    return sum(max(sign * share, 0) for share in candidate.signals.values())
