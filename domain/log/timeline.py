"""Finding the position that a time stands for, in a log whose clocks were sometimes wrong."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from itertools import pairwise

from domain.log.lease import CLOCK_SKEW


def position_at(
    moment: datetime,
    *,
    now: datetime,
    head: int,
    setbacks: Sequence[int],
    time_at: Callable[[int], datetime],
) -> int:
    """The position just before the first event whose time is both believed and after the moment.

    `setbacks` are the positions whose time is well before that of the event ahead of them. There,
    the side on which fewer events are out of order is not believed. A time that has yet to come
    is known to be wrong, and counts for nothing.
    """
    time_at = cache(time_at)

    def until(time: datetime, stretch: range) -> range:
        if not stretch or time_at(stretch[-1]) <= time:
            return stretch
        return stretch[: bisect_right(stretch, time, key=time_at)]

    believed: list[range] = []
    for start, stop in pairwise([1, *(one for one in setbacks if one <= head), head + 1]):
        stretch = range(start, stop)
        if believed := list(filter(None, (until(now + CLOCK_SKEW, one) for one in believed))):
            in_order = [until(time_at(start), one) for one in believed]
            ahead = sum(map(len, believed)) - sum(map(len, in_order))
            behind = len(until(time_at(believed[-1][-1]), stretch))
            if ahead <= behind:
                believed = in_order
            else:
                stretch = stretch[behind:]
        believed.append(stretch)
    later = (one[len(until(moment, one)) :] for one in believed)
    return next((one[0] - 1 for one in later if one), head)
