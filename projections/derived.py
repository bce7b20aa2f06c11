"""Each workspace's search and graph models. An erasure starts them afresh, on every machine."""

from collections.abc import Callable, Iterator, Set
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from domain import erasure
from domain.identity import Hash, short_id
from domain.log import Recorded, Scope
from projections.arrays import ArrayCache
from projections.index import Index
from projections.library import Libraries
from projections.sql_model import FOREVER

WARM_WORKSPACES = 16
FROM_FILES = "files."
"""Names the cache of what was read from files on this machine, for whichever workspace."""


@dataclass(frozen=True)
class Models:
    index: Index
    libraries: Libraries


class Caches(Protocol):
    def named(self, prefix: str) -> ArrayCache: ...

    def discard(self, prefix: str, but: str | None = None) -> None:
        """Remove the caches whose names start so, save for one."""

    def scratch(self, prefix: str) -> AbstractContextManager[ArrayCache]: ...


class Streams(Protocol):
    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None: ...

    def stream(self, scope: Scope, stream: str, until: int) -> list[Recorded[Any]]: ...


class Derived:
    def __init__(
        self, log: Streams, caches: Caches, build: Callable[[ArrayCache, Set[Hash]], Models]
    ) -> None:
        """`build` is given a cache, and the blobs that are erased."""
        self._log = log
        self._caches = caches
        self._build = build
        self._warm = lru_cache(WARM_WORKSPACES)(self._models)

    def of(self, scope: Scope) -> Models:
        return self._warm(scope, self._era(scope))

    def forget_erased(self, scope: Scope) -> None:
        self._caches.discard(_name(scope), but=_name(scope, self._era(scope)))

    def forget_files(self) -> None:
        self._caches.discard(FROM_FILES)

    def discard(self, scope: Scope) -> None:
        self._caches.discard(_name(scope))
        self._warm.cache_clear()

    @contextmanager
    def afresh(self, scope: Scope) -> Iterator[Models]:
        """Models that owe nothing to any cache."""
        with self._caches.scratch(_name(scope)) as cache:
            yield self._build(cache, self._erased(scope))

    def _models(self, scope: Scope, era: int) -> Models:
        if era:
            self.forget_erased(scope)
        return self._build(self._caches.named(_name(scope, era)), self._erased(scope))

    def _era(self, scope: Scope) -> int:
        last = self._log.last(scope, erasure.STREAM, FOREVER)
        return last.position if last else 0

    def _erased(self, scope: Scope) -> Set[Hash]:
        return erasure.BANNED.fold(self._log.stream(scope, erasure.STREAM, FOREVER))


def _name(scope: Scope, era: int | None = None) -> str:
    return f"{short_id(*scope, length=16)}." + ("" if era is None else f"{era}.")
