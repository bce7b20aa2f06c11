"""Disposable files, written atomically and checked when read, and what is kept warm from them."""

import copy
import mmap
import os
import random
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from domain.limits import MIB
from infrastructure.descriptors import refuse_if_exhausted
from infrastructure.files import PARTIAL, replacing
from projections.core.arrays import Arrays
from projections.core.warm import Slot, Warm, Weighed

T = TypeVar("T")

MAPPED_BYTES = 4 * MIB
"""A smaller file is copied into memory. A mapping holds a descriptor, so this bounds those too."""
_WORD = 8
_ABANDONED_SECONDS = 3600
_EVICTIONS = 256
"""On average, while the limit's worth is written."""

_Contents = dict[str, tuple[str, tuple[int, ...], int]]
"""Each array's type, shape and offset."""


class FileCache:
    """A file holds its arrays, their table of contents, that table's offset, and a checksum."""

    def __init__(
        self, folder: Path, limit_bytes: int, edition: str, warm_bytes: int = 512 * MIB
    ) -> None:
        self._folder = folder
        self._limit_bytes = limit_bytes
        self._edition = edition
        self._prefix = ""
        self._warm = Warm(warm_bytes)
        self._mapped: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()

    def named(self, prefix: str) -> "FileCache":
        """A cache of its own, which shares this one's room on disk and in memory."""
        named = copy.copy(self)
        named._prefix = prefix
        return named

    def discard(self, prefix: str | tuple[str, ...], but: str | None = None) -> None:
        def is_unwanted(name: str) -> bool:
            return name.startswith(prefix) and not (but is not None and name.startswith(but))

        self._warm.discard(lambda name: is_unwanted(name[0]))
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in filter(is_unwanted, os.listdir(self._folder)):  # noqa: PTH208
                (self._folder / name).unlink(missing_ok=True)

    @contextmanager
    def scratch(self, prefix: str) -> Iterator["FileCache"]:
        prefix += f"scratch{os.urandom(8).hex()}."
        try:
            yield self.named(prefix)
        finally:
            self.discard(prefix)

    def keep(self, slot: Slot, version: Hashable, make: Callable[[], Weighed[T]]) -> T:
        return self._warm.keep(Slot((self._prefix, slot.name), slot.versions), version, make)

    def get(self, key: str) -> Arrays | None:
        path = self._path(key)
        try:
            data = self._read(path)
            words = np.frombuffer(data, "<u8")
            if _checksum(words[:-1]) != int(words[-1]):
                return None
            table = data[int(words[-2]) : -2 * _WORD].rstrip(b"\0")
            contents = msgspec.json.decode(table, type=_Contents)
            os.utime(path)
        except (OSError, ValueError, IndexError, msgspec.DecodeError) as error:
            refuse_if_exhausted(error)  # the file may be sound, and building it again takes long
            return None
        return {
            name: np.ndarray(shape, dtype, data, offset)
            for name, (dtype, shape, offset) in contents.items()
        }

    def put(self, key: str, arrays: Arrays) -> None:
        """A cache that cannot be written only costs time, so that is no error."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._path(key), durable=False) as file:
                checksum = 0
                for piece in _pieces(arrays):
                    file.write(piece)
                    checksum += _checksum(np.frombuffer(piece, "<u8"))
                file.write((checksum % 2**64).to_bytes(_WORD, "little"))
                size_bytes = file.tell()
            # Evicting looks at every file, so a small file brings it about only now and then.
            if random.random() * self._limit_bytes < size_bytes * _EVICTIONS:
                self._evict()

    def _path(self, key: str) -> Path:
        return self._folder / f"{self._prefix}{key}-{self._edition}"

    def _read(self, path: Path) -> bytes | mmap.mmap:
        """The versions of a map share most files, so a file that is mapped is not mapped again."""
        with path.open("rb") as file:
            stat = os.fstat(file.fileno())
            if stat.st_size < MAPPED_BYTES:
                return file.read()
            # No other file can be given its inode while the mapping lasts.
            mapped = self._mapped.get(stat.st_ino)
            if mapped is None or len(mapped) != stat.st_size:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                self._mapped[stat.st_ino] = mapped
            return mapped

    def _evict(self) -> None:
        """Remove the files used longest ago. A process that has one mapped keeps it."""
        files = [(entry.stat(), Path(entry)) for entry in os.scandir(self._folder)]
        size = 0
        for stat, path in sorted(files, key=lambda file: -file[0].st_mtime):
            size += stat.st_size
            abandoned = path.suffix == PARTIAL and time.time() - stat.st_mtime > _ABANDONED_SECONDS
            if size > self._limit_bytes or abandoned:
                path.unlink(missing_ok=True)


def _pieces(arrays: Arrays) -> Iterable[bytes]:
    contents: _Contents = {}
    offset = 0
    for name, array in arrays.items():
        contents[name] = array.dtype.str, array.shape, offset
        yield (piece := _padded(array.tobytes()))
        offset += len(piece)
    yield _padded(msgspec.json.encode(contents))
    yield offset.to_bytes(_WORD, "little")


def _padded(data: bytes) -> bytes:
    return data + b"\0" * (-len(data) % _WORD)


def _checksum(words: np.ndarray) -> int:
    """A plain sum, because it runs at the speed of memory. It guards against accidents only."""
    return int(words.sum(dtype=np.uint64))
