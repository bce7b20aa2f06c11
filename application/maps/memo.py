"""What a machine remembers of mapping one checkout. Losing it only costs time.

It holds nothing but hashes, since a name may be erased where this memo is out of reach.
"""

from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

import msgspec
from msgspec import Struct

from domain.identity import Hash
from domain.maps.version import Reason
from projections.core.arrays import ArrayCache, packed, unpacked

T = TypeVar("T")

Parses = dict[bytes, tuple[Hash, Reason | None]]
"""The facts of files, by the stamp of the parsers' version, the path and the text."""


class Mapped(Struct, frozen=True):
    """The version that the checkout last gave."""

    version: Hash = ""
    erasures: int = 0
    chunks: dict[bytes, Hash] = {}
    """Its chunks of files and of commits, by the stamp of what each was made from."""
    history_stamp: str = ""


@dataclass(frozen=True)
class Memo:
    cache: ArrayCache
    name: str

    def mapped(self) -> Mapped:
        return self._read("mapped", Mapped) or Mapped()

    def note_mapped(self, mapped: Mapped) -> None:
        self._write("mapped", mapped)
        if self.unfinished():
            self.note_unfinished({})

    def unfinished(self) -> Parses:
        """What was parsed for a version that was never recorded."""
        return self._read("unfinished", Parses) or {}

    def note_unfinished(self, parses: Parses) -> None:
        self._write("unfinished", parses)

    def _read(self, kind: str, shape: type[T]) -> T | None:
        found = self.cache.get(f"{kind}-{self.name}")
        return unpacked(found["memo"], shape) if found else None

    def _write(self, kind: str, value: object) -> None:
        self.cache.put(f"{kind}-{self.name}", {"memo": packed(value)})


def stamp_of(*parts: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(parts), digest_size=16).digest()
