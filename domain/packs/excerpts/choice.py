"""Spending room on the spans that are worth most for their bytes."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Bools, Floats
from domain.packs.exact import best
from domain.packs.excerpts.sheet import Sheet

_USUAL_HEADING_BYTES = 100
_SMALLEST_ITEM_BYTES = 40
_BYTES_PER_TRIED_SPAN = 140


class Choice:
    """Neighbours share a heading, so a span costs less beside one that is already taken."""

    def __init__(
        self, sheet: Sheet, worth: Floats, joins: Bools, heading_bytes: Callable[[int], int]
    ) -> None:
        """`worth` is each span's expected use, and `heading_bytes` gives a host's heading."""
        self.spent_bytes = 0
        self._sheet = sheet
        self._worth = worth
        self._heading_bytes = cache(heading_bytes)
        self._taken = [False] * (len(worth) + 1)
        self._joins: list[bool] = [*joins.tolist(), False]
        self._bytes: list[int] = (sheet.stop_byte - sheet.start_byte).tolist()
        self._gaps: list[int] = (sheet.start_byte - np.roll(sheet.stop_byte, 1)).tolist()

    def take(self, spans: Iterable[int], most_bytes: float) -> bool:
        """Take all of the spans or, if they would cost more, none."""
        new, cost = [span for span in dict.fromkeys(spans) if not self._taken[span]], 0
        for span in new:
            cost += self._cost(span)
            self._taken[span] = True
        if cost <= most_bytes:
            self.spent_bytes += cost
            return True
        for span in new:
            self._taken[span] = False
        return False

    def fill(self, room_bytes: int, whole: Callable[[int], Sequence[int]]) -> None:
        """Take spans while they are worth their room. `whole` gives those of a span's symbol."""
        limit, rough = self.spent_bytes + room_bytes, np.array(self._bytes) + _USUAL_HEADING_BYTES
        likeliest = best(
            self._worth / rough,
            np.flatnonzero(self._worth),
            1 + room_bytes // _BYTES_PER_TRIED_SPAN,
        )
        taken = np.flatnonzero(self._taken).tolist()
        beside = (other for span in taken for other in self._beside(span))
        queue = sorted((-self._yield(span), span) for span in {*likeliest.tolist(), *beside})
        while queue and -queue[0][0] >= w.LEAST_USE_PER_BYTE:
            _, span = heapq.heappop(queue)
            if self._taken[span] or not self.take(self.with_ends(span), limit - self.spent_bytes):
                if limit - self.spent_bytes < _SMALLEST_ITEM_BYTES:
                    return
                continue
            self._complete(whole(span), limit - self.spent_bytes)
            for other in (other for one in self.with_ends(span) for other in self._beside(one)):
                heapq.heappush(queue, (-self._yield(other), other))

    def with_ends(self, span: int) -> range:
        """The span, with the start of the block that it ends and the brackets that close it."""
        before = self._joins[span] and self._sheet.is_tail.item(span)
        after = self._joins[span + 1] and self._sheet.only_closes.item(span + 1)
        return range(span - before, span + after + 1)

    def stretches(self) -> Iterator[range]:
        """The spans that are taken, with neighbours together."""
        for span in np.flatnonzero(self._taken).tolist():
            if not (self._joins[span] and self._taken[span - 1]):
                start = span
            if not (self._joins[span + 1] and self._taken[span + 1]):
                yield range(start, span + 1)

    def _complete(self, spans: Sequence[int], room_bytes: int) -> None:
        """A symbol reads better whole, if little of it is missing."""
        if len(spans) <= w.COMPLETED_SPANS:
            shown = sum(self._bytes[span] for span in spans if self._taken[span])
            self.take(spans, min(room_bytes, w.COMPLETION * shown))

    def _beside(self, span: int) -> Iterator[int]:
        if self._joins[span] and not self._taken[span - 1]:
            yield span - 1
        if self._joins[span + 1] and not self._taken[span + 1]:
            yield span + 1

    def _cost(self, span: int) -> int:
        heading = self._heading_bytes(self._sheet.host.item(span))
        cost = self._bytes[span] + heading
        for joint, other in ((span, span - 1), (span + 1, span + 1)):
            if self._joins[joint] and self._taken[other]:
                cost += self._gaps[joint] - heading
        return cost

    def _yield(self, span: int) -> float:
        cost = self._cost(span)
        return self._worth.item(span) / cost if cost > 0 else np.inf
