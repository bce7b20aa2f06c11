"""What a process keeps in memory between requests, within a limit in bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Weighed(NamedTuple, Generic[T]):
    value: T
    size_bytes: int
    """An estimate of all that the value keeps alive, with what it may yet compute and keep."""


class Slot(NamedTuple):
    """The place of one thing that changes, such as a repository's map."""

    name: Hashable
    versions: int = 1
    """How many of its versions are worth keeping."""


class Warm:
    """A cache that is bounded in bytes, and drops the least recently used value first.

    The largest value does not count towards the limit. A request has to hold it anyway, and a map
    that is larger than the limit would otherwise be loaded again for each one.
    """

    def __init__(self, limit_bytes: int) -> None:
        self._limit_bytes = limit_bytes
        self._lock = Lock()
        self._slots: dict[Slot, OrderedDict[Hashable, Any]] = {}
        self._sizes: OrderedDict[tuple[Slot, Hashable], int] = OrderedDict()
        self._total_bytes = self._largest_bytes = 0
        self._discards = 0

    def keep(self, slot: Slot, version: Hashable, make: Callable[[], Weighed[T]]) -> T:
        """The value of this version, made now unless it is still kept.

        `make` runs outside the lock, so it may take long, and may keep other values.
        """
        value: T
        with self._lock:
            if (slot, version) in self._sizes:
                self._sizes.move_to_end((slot, version))
                self._slots[slot].move_to_end(version)
                value = self._slots[slot][version]
                return value
            discards = self._discards
        value, size_bytes = make()
        with self._lock:
            # What was being made during a discard may be just what that was meant to remove.
            if discards == self._discards and (slot, version) not in self._sizes:
                self._slots.setdefault(slot, OrderedDict())[version] = value
                self._sizes[slot, version] = size_bytes
                self._total_bytes += size_bytes
                self._largest_bytes = max(self._largest_bytes, size_bytes)
                self._make_room(slot)
        return value

    def discard(self, is_unwanted: Callable[[Any], bool]) -> None:
        """Drop every version in the slots whose names are unwanted."""
        with self._lock:
            self._discards += 1
            for slot, version in [key for key in self._sizes if is_unwanted(key[0].name)]:
                self._drop(slot, version)

    def _make_room(self, grown: Slot) -> None:
        if len(versions := self._slots[grown]) > grown.versions:
            self._drop(grown, next(iter(versions)))
        while self._is_too_full():
            self._drop(*next(iter(self._sizes)))

    def _is_too_full(self) -> bool:
        return self._total_bytes - self._limit_bytes > self._largest_bytes

    def _drop(self, slot: Slot, version: Hashable) -> None:
        self._total_bytes -= (size_bytes := self._sizes.pop((slot, version)))
        if size_bytes == self._largest_bytes:
            self._largest_bytes = max(self._sizes.values(), default=0)
        del self._slots[slot][version]
        if not self._slots[slot]:
            del self._slots[slot]
