"""Laying out a pack's part of the map: a column for each distance from the seeds."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from domain.packs.seed_paths import Leg, Stop, Trail

BOX_WIDTH, BOX_HEIGHT = 236, 40
COLUMN, ROW = 336, 48
LEFT, TOP = 56, 32
LABEL_CHARACTERS = 30


class Box(NamedTuple):
    stop: Stop
    x: int
    y: int
    name: str
    place: str


class Arrow(NamedTuple):
    leg: Leg
    source: Box
    target: Box

    @property
    def path(self) -> str:
        """Between columns it takes the gap. Within one it bows out to the left."""
        source, target = self.source, self.target
        y1, y2 = source.y + BOX_HEIGHT // 2 + 5, target.y + BOX_HEIGHT // 2 - 5
        if source.x == target.x:
            bow = source.x - min(24 + abs(y2 - y1) // 10, LEFT + 12)
            return f"M{source.x} {y1}C{bow} {y1} {bow} {y2} {target.x} {y2}"
        x1 = source.x + BOX_WIDTH * (source.x < target.x)
        x2 = target.x + BOX_WIDTH * (target.x < source.x)
        middle = (x1 + x2) // 2
        return f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}"


class Picture:
    box_width, box_height = BOX_WIDTH, BOX_HEIGHT

    def __init__(self, trail: Trail) -> None:
        sizes = Counter(stop.hops for stop in trail.stops)
        self.columns = [LEFT + hops * COLUMN for hops in sorted(sizes)]
        self.width = max(self.columns, default=0) + BOX_WIDTH + 2
        self.height = TOP + max(sizes.values(), default=0) * ROW
        self.boxes: dict[int, Box] = {}
        subjects = [stop.subject for stop in trail.stops]
        names = labels([one.name or one.kind for one in subjects])
        places = labels([one.path or one.source or one.kind for one in subjects])
        for hops, x in enumerate(self.columns):
            column = (at for at, stop in enumerate(trail.stops) if stop.hops == hops)
            pitch = (self.height - TOP) // sizes[hops]
            for row, at in enumerate(sorted(column, key=partial(self._level, trail.legs))):
                y = TOP + row * pitch + (pitch - ROW) // 2
                self.boxes[at] = Box(trail.stops[at], x, y, names[at], places[at])
        self.arrows = [
            Arrow(leg, self.boxes[leg.source], self.boxes[leg.target]) for leg in trail.legs
        ]

    def _level(self, legs: Sequence[Leg], stop: int) -> float:
        """The mean height of the placed boxes that it is joined to. It keeps arrows short."""
        ends = ((leg.source, leg.target) for leg in legs)
        joined = (other for pair in ends if stop in pair for other in pair if other in self.boxes)
        return fmean([self.boxes[other].y for other in joined] or [0])


def labels(texts: Sequence[str]) -> list[str]:
    """A long one keeps its end and, if another ends alike, the place where the two part."""

    def label(text: str) -> str:
        if len(text) <= LABEL_CHARACTERS:
            return text
        end = text[1 - LABEL_CHARACTERS :]
        if not (alike := [one for one in texts if one != text and one.endswith(end)]):
            return f"…{end}"
        half = LABEL_CHARACTERS // 2 - 1
        shared = max(n for n in range(len(text)) if any(it.startswith(text[:n]) for it in alike))
        start = max(shared - half // 2, 0)
        return f"{'…' * bool(start)}{text[start : start + half]}…{text[-half:]}"

    return list(map(label, texts))
