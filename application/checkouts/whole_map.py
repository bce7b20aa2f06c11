"""A working tree's last map that was made ready for packs, and how far the tree has moved on."""

from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from application.checkouts.ports import Checkout
from domain.identity import Hash, short_id
from domain.text.paths import path_mark
from projections.core.arrays import ArrayCache, packed, unpacked

QUICK_FILES = 100
"""This many files can be parsed while somebody waits."""
QUICKLY_LINKED_FILES = 1500
"""When a file comes or goes, all the others are linked again."""


class _Noted(Struct, frozen=True):
    version: Hash | None = None
    touched: dict[str, int] = {}
    """By `path_mark`."""


@dataclass
class WholeMap:
    """It is noted in the cache that holds the map's index, so an upgrade forgets both."""

    cache: ArrayCache
    checkout: Checkout
    repository: str

    @property
    def version(self) -> Hash | None:
        return self._noted.version

    @cached_property
    def outdated(self) -> tuple[str, ...]:
        """The mark of each file that has changed or gone since."""
        now = self._touched
        return tuple(mark for mark, then in self._noted.touched.items() if now.get(mark) != then)

    @property
    def is_quick_to_update(self) -> bool:
        now, then = self._touched.keys(), self._noted.touched.keys()
        is_quick_to_link = len(now) <= QUICKLY_LINKED_FILES or now == then
        return is_quick_to_link and len(self.outdated) + len(now - then) <= QUICK_FILES

    def note(self, version: Hash) -> None:
        if (noted := _Noted(version, self._touched)) != self._noted:
            self.cache.put(self._key, {"noted": packed(noted)})

    def forget(self) -> None:
        self._noted = _Noted()

    @cached_property
    def _touched(self) -> dict[str, int]:
        return {path_mark(path): at for path, at in self.checkout.touched().items()}

    @cached_property
    def _noted(self) -> _Noted:
        found = self.cache.get(self._key)
        return unpacked(found["noted"], _Noted) if found else _Noted()

    @property
    def _key(self) -> str:
        return f"whole-{short_id(self.checkout.folder, self.repository, length=32)}"
