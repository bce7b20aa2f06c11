"""The one place where adapters are chosen and put together."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from api.settings import Settings
from application.context import Services
from domain.errors import Unavailable
from domain.limits import Limits
from domain.log import Scope
from domain.wiki.page import Page
from infrastructure.cache import FileCache, edition_of
from infrastructure.languages import resolver_for
from infrastructure.processes import in_processes
from infrastructure.store import schema
from infrastructure.store.blobs import SqlBlobs
from infrastructure.store.log import EventLog, Recorder
from infrastructure.store.outcomes import SqlOutcomes
from infrastructure.store.sqlite import Damaged, SqliteDatabase, SqliteRecorder
from infrastructure.word_vectors import word_vectors
from projections.catalog import Catalog
from projections.index import Index, Progress, unobserved
from projections.library import Libraries
from projections.run_history import RunHistory
from projections.sql import Database

_INDEX_SOURCES = (
    "projections",
    "domain/words.py",
    "domain/paths.py",
    "domain/routes.py",
    "domain/pack/task.py",
    "domain/passages.py",
    "domain/wiki/page.py",
)
_INDEX_ADAPTERS = (
    "infrastructure/languages",
    "infrastructure/word_vectors.py",
    "infrastructure/documents",
    "infrastructure/decoding.py",
    "infrastructure/yaml_text.py",
)


class _Store(NamedTuple):
    database: Database
    log: EventLog
    blobs: Callable[[Scope], SqlBlobs]


def wire(settings: Settings, progress: Progress = unobserved) -> Services:
    _make_home(settings.home)
    store = _open_store(settings, prepare=True)
    catalog, history = _read_models(settings)
    cache = open_cache(settings)
    index = Index(store.blobs, cache, resolver_for, word_vectors, progress, in_processes)
    return Services(
        log=store.log,
        writer=store.log,
        blobs=store.blobs,
        outcomes=SqlOutcomes(store.database),
        catalog=catalog,
        history=history,
        index=index,
        libraries=Libraries(
            store.blobs, catalog, index, cache, partial(read_page, settings.limits)
        ),
        limits=settings.limits,
        now=partial(datetime.now, UTC),
        entropy=os.urandom,
    )


def open_cache(settings: Settings) -> FileCache:
    edition = edition_of(*_INDEX_SOURCES, *_INDEX_ADAPTERS)
    return FileCache(settings.home / "cache" / "arrays", settings.limits.cache_bytes, edition)


def read_page(limits: Limits, path: str, text: str, kind: str = "", title: str = "") -> Page:
    """The reader is imported late: a command seldom meets a page that it has not read before."""
    from infrastructure.documents import pages

    return pages.read_page(path, text, kind, title, limits)


def _make_home(home: Path) -> None:
    try:
        home.mkdir(0o700, parents=True, exist_ok=True)
        (home / "cache").mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise Unavailable(
            f"Cannot keep the store in {home}: {error.strerror}. "
            "Set SATCHEL_HOME to a folder that you can write to."
        ) from error


def _open_store(settings: Settings, *, prepare: bool) -> _Store:
    database: Database
    recorder: Recorder
    if settings.database_url:
        from infrastructure.store import postgres

        lock = postgres.LOG_LOCK if prepare else postgres.MODELS_LOCK
        database = postgres.PostgresDatabase(settings.database_url, lock)
        recorder = postgres.PostgresRecorder(database)
    else:
        with suppress(OSError):  # if it cannot be made, opening it says why
            (settings.home / "satchel.db").touch(0o600, exist_ok=False)
        database = SqliteDatabase(settings.home / "satchel.db")
        recorder = SqliteRecorder(database)
    if prepare:
        schema.prepare(database, recorder)
    return _Store(
        database, EventLog(database, recorder, settings.limits), partial(SqlBlobs, database)
    )


def _read_models(settings: Settings) -> tuple[Catalog, RunHistory]:
    """They read through connections of their own, and so never see what is not yet committed.

    They write under a lock of their own too, so catching up never holds up the log.
    """
    store = _open_store(settings, prepare=False)

    def open_them() -> tuple[Catalog, RunHistory]:
        database = store.database
        if not settings.database_url:
            database = SqliteDatabase(settings.home / "cache" / "models.db", disposable=True)
        return Catalog(store.log, database), RunHistory(store.log, database, store.blobs)

    try:
        return open_them()
    except Damaged:
        return open_them()  # the damaged file has been discarded
