"""Each workspace's search and graph models. An erasure starts them afresh, on every machine."""

from collections.abc import Callable, Hashable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Protocol, TypeVar

from domain.identity import Hash, short_id
from domain.log import erasure
from domain.log.envelope import Recorded, Scope
from projections.core.arrays import ArrayCache, Arrays, packed, unpacked
from projections.core.warm import Slot, Weighed
from projections.knowledge.pages import KnowledgeModel
from projections.packs.index import Index
from projections.sql.model import FOREVER

T = TypeVar("T")

WARM_WORKSPACES = 16
FROM_FILES = "files."
"""Names the cache of what was read from files on this machine, for whichever workspace."""
_CLEARED = "cleared."


@dataclass(frozen=True)
class Models:
    index: Index
    knowledge_model: KnowledgeModel
    cache: ArrayCache
    """The workspace's own, for the index of its records."""


class Caches(Protocol):
    def named(self, prefix: str) -> ArrayCache: ...

    def discard(self, prefix: str, but: str | None = None) -> None:
        """Remove the caches whose names start so, save for one."""

    def scratch(self, prefix: str) -> AbstractContextManager[ArrayCache]: ...


class Streams(Protocol):
    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None: ...

    def stream(self, scope: Scope, stream: str, until: int) -> list[Recorded[Any]]: ...

    def hash_at(self, position: int) -> str | None: ...


@dataclass(frozen=True)
class _CheckedCache:
    cache: ArrayCache
    after_put: Callable[[], None]

    def get(self, key: str) -> Arrays | None:
        return self.cache.get(key)

    def put(self, key: str, arrays: Arrays) -> None:
        self.cache.put(key, arrays)
        self.after_put()

    def keep(self, slot: Slot, version: Hashable, make: Callable[[], Weighed[T]]) -> T:
        return self.cache.keep(slot, version, make)


class WorkspaceModels:
    def __init__(
        self, log: Streams, caches: Caches, build: Callable[[ArrayCache, Set[Hash]], Models]
    ) -> None:
        """`build` is given a cache, and the blobs that are erased."""
        self._log = log
        self._caches = caches
        self._build = build
        self._warm = lru_cache(WARM_WORKSPACES)(self._models)
        self._opened: set[tuple[Scope, int]] = set()

    def of(self, scope: Scope) -> Models:
        return self._warm(scope, self._last_erasure(scope))

    def forget_erased(self, scope: Scope) -> None:
        self._caches.discard(_name(scope), but=_name(scope, self._last_erasure(scope)))

    def forget_outdated(self) -> None:
        """Let go of caches from before an erasure. A removed file stays on disk while mapped."""
        for scope, erased_at in self._opened.copy():
            self._discard_if_outdated(scope, erased_at)

    def forget_files(self) -> None:
        self._caches.discard(FROM_FILES)

    def cleared_until(self) -> int:
        """The position up to which erasures are known to have left nothing on this machine."""
        noted = self._caches.named(_CLEARED).get("until")
        position, hash = unpacked(noted["head"], tuple[int, str]) if noted else (0, "")
        return position if self._log.hash_at(position) == hash else 0

    def note_cleared(self, position: int) -> None:
        head = position, self._log.hash_at(position) or ""
        self._caches.named(_CLEARED).put("until", {"head": packed(head)})

    def discard(self, scope: Scope) -> None:
        self._caches.discard(_name(scope))
        self._warm.cache_clear()

    @contextmanager
    def afresh(self, scope: Scope) -> Iterator[Models]:
        """Models that are built from the log and blobs alone, with no cache."""
        with self._caches.scratch(_name(scope)) as cache:
            yield self._build(cache, self._erased(scope))

    def _models(self, scope: Scope, erased_at: int) -> Models:
        if erased_at:
            self.forget_erased(scope)
        self._opened.add((scope, erased_at))
        discard_if_outdated = partial(self._discard_if_outdated, scope, erased_at)
        cache = _CheckedCache(self._caches.named(_name(scope, erased_at)), discard_if_outdated)
        return self._build(cache, self._erased(scope))

    def _discard_if_outdated(self, scope: Scope, erased_at: int) -> None:
        """Discard a cache from before the last erasure, which a slow build may still write to."""
        if self._last_erasure(scope) != erased_at:
            self._caches.discard(_name(scope, erased_at))
            self._opened.discard((scope, erased_at))

    def _last_erasure(self, scope: Scope) -> int:
        last = self._log.last(scope, erasure.STREAM, FOREVER)
        return last.position if last else 0

    def _erased(self, scope: Scope) -> Set[Hash]:
        return erasure.BANNED.fold(self._log.stream(scope, erasure.STREAM, FOREVER))


def _name(scope: Scope, erased_at: int | None = None) -> str:
    return f"{short_id(*scope, length=16)}." + ("" if erased_at is None else f"{erased_at}.")
