"""Immutable bundles of named arrays, which is how the search and graph models are kept."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from hashlib import blake2b
from typing import Any, Protocol, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from domain.packs.corpus import Ints
from domain.packs.exact import join
from projections.core.warm import Slot, Weighed

T = TypeVar("T")

Arrays = Mapping[str, NDArray[Any]]


class ArrayCache(Protocol):
    """Disposable: whatever is put may be gone when it is next asked for."""

    def get(self, key: str) -> Arrays | None: ...

    def put(self, key: str, arrays: Arrays) -> None: ...

    def keep(self, slot: Slot, version: Hashable, make: Callable[[], Weighed[T]]) -> T:
        """Keep what is made from the arrays in memory, as `Warm` does."""


def bytes_in(arrays: Arrays) -> int:
    return sum(array.nbytes for array in arrays.values())


def hashed(texts: Iterable[str]) -> Ints:
    """A 64-bit number for each text. Arrays hold these, and never a vocabulary."""
    digests = b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts])
    return np.frombuffer(digests, "<i8")


def packed(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.msgpack.encode(value), np.uint8)


def unpacked(array: NDArray[Any], shape: type[T]) -> T:
    return msgspec.msgpack.decode(array.data, type=shape)


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}


def offsets_of(sizes: Ints | list[int]) -> Ints:
    """Where each of a series of runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def locate(wanted: Ints, among: Ints) -> tuple[Ints, Ints]:
    """As `join`, for values in any order."""
    order = np.argsort(among, kind="stable")
    index, found = join(wanted, among[order])
    return index, order[found]
