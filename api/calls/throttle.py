"""Holding each token to its share of requests."""

import threading
import time
from collections import Counter
from collections.abc import Callable

from api.calls.problems import TooFrequent
from domain.limits import setting_of


class Throttle:
    """Counts requests within the current second only, so its memory stays small."""

    def __init__(self, per_second: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._clock = clock
        self._lock = threading.Lock()
        self._second = 0
        self._counts: Counter[str] = Counter()

    def admit(self, token: str) -> None:
        with self._lock:
            if (second := int(self._clock())) != self._second:
                self._second, self._counts = second, Counter()
            self._counts[token] += 1
            if self._counts[token] > self._per_second:
                raise TooFrequent(
                    f"This token is over its {self._per_second:,} requests a second "
                    f"({setting_of('requests_per_second')})."
                )
