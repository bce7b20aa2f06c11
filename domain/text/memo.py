"""Remembering what a function makes of each token, within a limit in bytes."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LIMIT_BYTES = 32 * 1024 * 1024
_BYTES_PER_TOKEN = 250
_BYTES_PER_ASCII_CHARACTER = 2
_BYTES_PER_OTHER_CHARACTER = 100
"""CJK text becomes a string for every pair of characters."""


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function
        self._size_bytes = 0

    def __missing__(self, token: str) -> T:
        if self._size_bytes > LIMIT_BYTES:
            self.clear()
            self._size_bytes = 0
        each = _BYTES_PER_ASCII_CHARACTER if token.isascii() else _BYTES_PER_OTHER_CHARACTER
        self._size_bytes += _BYTES_PER_TOKEN + each * len(token)
        value = self[token] = self._function(token)
        return value


def memoized(function: Callable[[str], T]) -> Callable[[str], T]:
    """Like `lru_cache`, but bounded in bytes, since one token may be as long as a file."""
    return _Memo(function).__getitem__
