"""Keeping out of a new map the names that hold a credential, and whatever has been erased."""

from collections.abc import Iterable, Set
from functools import cache

from msgspec.structs import replace

from domain.identity import Hash
from domain.secrets import MASK, mask
from domain.system_map import Commit, Entry, Reason, mark_of


class Censor:
    def __init__(self, erased: Set[Hash]) -> None:
        self._erased = erased
        self._shown = cache(self._shown_as)

    def entries(self, entries: Iterable[Entry]) -> list[Entry]:
        """A file whose name cannot be kept is left out, and listed under what is left of it."""
        kept = {}
        for entry in entries:
            path = self._shown(entry.path)
            reason = Reason.ERASED if path == MASK else Reason.SECRET
            kept[path] = entry if path == entry.path else Entry(path, reason=reason)
        return list(kept.values())

    def bans(self, text: Hash | None) -> bool:
        return text in self._erased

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
