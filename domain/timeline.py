"""Finding the position that a time stands for, in a log whose clocks were sometimes wrong."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import pairwise

from domain.lease import CLOCK_SKEW


def position_at(
    moment: datetime,
    *,
    now: datetime,
    head: int,
    setbacks: Sequence[int],
    time_at: Callable[[int], datetime],
) -> int:
    """The position that puts the fewest events on the wrong side of the moment.

    `setbacks` are the positions whose time is well before that of the event ahead of them, so
    between two of them the times are in order. A time that has yet to come is known to be wrong,
    and counts for nothing.
    """

    def last_by(time: datetime, start: int, stop: int) -> int:
        return start - 1 + bisect_right(range(start, stop), time, key=time_at)

    best, fewest, misplaced = 0, 0, 0
    for start, stop in pairwise([1, *(one for one in setbacks if one <= head), head + 1]):
        cut = last_by(moment, start, stop)
        misplaced -= cut - start + 1
        if cut >= start and misplaced <= fewest:
            best, fewest = cut, misplaced
        if stop <= head:
            misplaced += last_by(max(now + CLOCK_SKEW, moment), start, stop) - cut
    return best
