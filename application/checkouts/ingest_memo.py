"""What `ingest` remembers of the files that it read. It is hashes and sizes, and never text."""

from collections.abc import Mapping
from typing import NamedTuple

from application.knowledge.ingestion import IngestedFile
from domain.identity import Hash, short_id
from projections.core.arrays import ArrayCache, packed, unpacked


class Seen(NamedTuple):
    size_bytes: int
    content: Hash
    """Of the file's bytes."""
    reading: str | None
    """A hash of all else that its source depends on. None if reading it gave a remark."""
    fingerprint: Hash
    """Of the source that it gave."""


class IngestMemo:
    """Converting a PDF is slow, and this says when it would give what the store already has."""

    def __init__(self, cache: ArrayCache, *key: object) -> None:
        self._cache = cache
        self._key = f"ingested-{short_id(*key, length=32)}"
        found = cache.get(self._key)
        self._before: Mapping[str, Seen] = unpacked(found["seen"], dict[str, Seen]) if found else {}
        self._after: dict[str, Seen] = {}

    def recall(self, stored: IngestedFile | None) -> Seen | None:
        """The file as it was when it gave this source."""
        seen = self._before.get(_key(stored.id)) if stored else None
        if not (stored and seen and seen.fingerprint == stored.fingerprint):
            return None
        self.note(stored.id, seen)
        return seen

    def note(self, id: str, seen: Seen) -> None:
        self._after[_key(id)] = seen

    def save(self) -> None:
        if self._after != self._before:
            self._cache.put(self._key, {"seen": packed(self._after)})


def _key(id: str) -> str:
    """Hash an id, because it holds the file's name, which may be erased."""
    return short_id(id, length=16)
