"""Keeping credentials, and whatever has been erased, out of a new map."""

import json
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from domain.identity import Hash, digest
from domain.log.blob import Blob, readings
from domain.maps.version import Commit, Entry, Reason, mark_of
from domain.text.secrets import MASK, has_issued_key, mask

_HIDING_ESCAPE = re.compile(rb"\\[u/bft]")


class Exclusions:
    def __init__(self, erased: Set[Hash]) -> None:
        self._erased = erased
        self._shown = cache(self._shown_as)

    def entry(self, entry: Entry) -> Entry:
        """A file whose name cannot be kept is left out, and listed under its masked name."""
        if (path := self._shown(entry.path)) == entry.path:
            return entry
        return Entry(path, reason=Reason.ERASED if path == MASK else Reason.SECRET)

    def bans(self, text: Hash | None) -> bool:
        return text in self._erased

    def bans_text(self, text: str) -> bool:
        return digest(text.encode()) in self._erased

    def history(self, commits: Iterable[Commit]) -> list[Commit]:
        return [
            replace(
                one, subject=self._shown_as(one.subject), files=tuple(map(self._shown, one.files))
            )
            for one in commits
        ]

    def _shown_as(self, name: str) -> str:
        name = mask(name)
        return MASK if self._erased and mark_of(name) in self._erased else name


def holds_issued_key(blob: Blob) -> bool:
    """Whether a blob holds a credential. A store refuses it, so Satchel's client checks first."""
    if not any(map(has_issued_key, _readings(blob.data))):
        return False
    if blob.parent or blob.data.startswith(b"[["):
        # In facts and chunks, the lines that open and close a key may be unrelated entries.
        with suppress(ValueError, RecursionError):
            return any(map(has_issued_key, _strings(json.loads(blob.data, object_pairs_hook=list))))
    return True


def _readings(data: bytes) -> list[str]:
    """An escaped quote or line break hides no key, so most bodies need only one pass."""
    return readings(data) if _HIDING_ESCAPE.search(data) else [data.decode(errors="replace")]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
