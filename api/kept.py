"""The stores that a process keeps open from one command to the next, with their warm maps."""

import gc
import os
from contextlib import suppress
from dataclasses import dataclass, replace

from api.settings import Settings
from api.wiring import Store, arrays_folder, model_of, open_store, reopen, wire
from application.audit.upkeep import finish_erasures
from application.core.context import Services
from domain.errors import Unavailable
from infrastructure.store.pool import close_idle_connections
from projections.packs.index import Progress

MOST_STORES = 2


@dataclass
class _Kept:
    settings: Settings
    store: Store
    services: Services
    head: tuple[int, str | None] = (0, None)
    """The last event that it has seen. A log without that event is another, or a restored one."""
    cache_stamp: int = 0

    def note_head(self) -> None:
        self.head = (position := self.store.log.head()), self.store.log.hash_at(position)

    def resume(self) -> bool:
        """Do what opening the store does, and say whether it is the same store as before."""
        with suppress(Unavailable):
            reopen(self.settings, self.store)
            if self.store.log.hash_at(self.head[0]) == self.head[1]:
                with suppress(Unavailable):  # the next command tries again
                    finish_erasures(self.services, wait=False)
                return True
        return False


_stores: dict[object, _Kept] = {}


def services_for(settings: Settings, progress: Progress) -> Services:
    """PostgreSQL's own variables may hold a password, so a caller without them shares nothing."""
    key = settings, progress, frozenset(it for it in os.environ.items() if it[0].startswith("PG"))
    if not ((kept := _stores.pop(key, None)) and kept.resume()):
        store = open_store(settings)
        kept = _Kept(settings, store, wire(settings, progress, store))
    _stores[key] = kept
    for oldest in list(_stores)[:-MOST_STORES]:
        del _stores[oldest]
    return replace(kept.services, model=model_of(settings))


def note_heads() -> None:
    """Called after each command, while its caller's environment still holds."""
    for key, kept in list(_stores.items())[-1:]:
        try:
            kept.note_head()
        except Unavailable:
            del _stores[key]


def rest(*, was_used: bool) -> None:
    """Between commands, hold no connection and nothing that another process has erased.

    SQLite's last connection folds its write-ahead log into the store's file, as a copy needs.
    """
    for key, kept in list(_stores.items()):
        try:
            stamp = arrays_folder(kept.settings).stat().st_mtime_ns
            if stamp != kept.cache_stamp:
                kept.cache_stamp, was_used = stamp, True
                kept.services.workspace_models.forget_outdated()
        except (OSError, Unavailable):
            del _stores[key]
    if was_used:
        close_idle_connections()
        gc.collect()
