"""Laying out a pack's part of the map: a column for each distance from the seeds."""

from typing import NamedTuple

from domain.pack.trail import Leg, Stop, Trail

BOX_WIDTH, BOX_HEIGHT = 236, 40
COLUMN, ROW = 320, 50
LEFT, TOP = 56, 32
LABEL_CHARACTERS = 30


class Box(NamedTuple):
    stop: Stop
    x: int
    y: int

    @property
    def name(self) -> str:
        return _tail(self.stop.subject.name or self.stop.subject.kind)

    @property
    def place(self) -> str:
        subject = self.stop.subject
        return _tail(subject.path or subject.source or subject.kind)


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
        boxes: dict[int, Box] = {}
        self.columns = [LEFT + hops * COLUMN for hops in sorted({s.hops for s in trail.stops})]
        for hops, x in enumerate(self.columns):
            column = (at for at, stop in enumerate(trail.stops) if stop.hops == hops)
            y = TOP - ROW
            for level, at in sorted((_level(trail, boxes, at), at) for at in column):
                boxes[at] = Box(trail.stops[at], x, y := max(y + ROW, level))
        self.boxes = list(boxes.values())
        self.arrows = [Arrow(leg, boxes[leg.source], boxes[leg.target]) for leg in trail.legs]
        self.width = max(self.columns, default=0) + BOX_WIDTH + 2
        self.height = max((box.y for box in self.boxes), default=0) + BOX_HEIGHT + 2


def _level(trail: Trail, placed: dict[int, Box], stop: int) -> int:
    """Beside the highest box that it is joined to, which keeps most arrows short."""
    ends = ({leg.source, leg.target} for leg in trail.legs)
    joined = (other for pair in ends if stop in pair for other in pair if other in placed)
    return min((placed[other].y for other in joined), default=TOP)


def _tail(text: str) -> str:
    return text if len(text) <= LABEL_CHARACTERS else f"…{text[1 - LABEL_CHARACTERS :]}"
