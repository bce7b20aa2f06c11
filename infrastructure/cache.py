"""Disposable files: memory-mapped, written atomically, checked when read, and bounded in size."""

import mmap
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import numpy as np

from infrastructure.files import PARTIAL, replacing
from projections.arrays import Arrays

_WORD = 8
_ABANDONED_SECONDS = 3600

_Contents = dict[str, tuple[str, tuple[int, ...], int]]
"""Each array's type, shape and offset."""


class FileCache:
    """A file holds its arrays, their table of contents, that table's offset, and a checksum."""

    def __init__(self, folder: Path, limit_bytes: int, edition: str, prefix: str = "") -> None:
        self._folder = folder
        self._limit_bytes = limit_bytes
        self._edition = edition
        self._prefix = prefix

    def named(self, prefix: str) -> "FileCache":
        """A cache of its own, which shares this one's room."""
        return FileCache(self._folder, self._limit_bytes, self._edition, prefix)

    def discard(self, prefix: str, but: str | None = None) -> None:
        for path in self._folder.glob(f"{prefix}*"):
            if but is None or not path.name.startswith(but):
                path.unlink(missing_ok=True)

    @contextmanager
    def scratch(self, prefix: str) -> Iterator["FileCache"]:
        prefix += f"scratch{os.urandom(8).hex()}."
        try:
            yield self.named(prefix)
        finally:
            self.discard(prefix)

    def get(self, key: str) -> Arrays | None:
        path = self._path(key)
        try:
            with path.open("rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            words = np.frombuffer(data, "<u8")
            if _checksum(words[:-1]) != int(words[-1]):
                return None
            table = data[int(words[-2]) : -2 * _WORD].rstrip(b"\0")
            contents = msgspec.json.decode(table, type=_Contents)
            os.utime(path)
        except (OSError, ValueError, IndexError, msgspec.DecodeError):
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
            self._evict()

    def _path(self, key: str) -> Path:
        return self._folder / f"{self._prefix}{key}-{self._edition}"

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
