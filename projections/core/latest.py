"""Keeping the last result of each of some computations, for as long as its input stays the same."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Latest:
    def __init__(self) -> None:
        self._results: dict[str, tuple[object, Any]] = {}

    def of(self, name: str, given: object, compute: Callable[[], T]) -> T:
        if (known := self._results.get(name)) is None or known[0] != given:
            known = self._results[name] = given, compute()
        result: T = known[1]
        return result
