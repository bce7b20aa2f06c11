"""The one place where adapters are chosen and put together."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from api.settings import Settings
from application.context import Services
from domain.blob import Blobs
from domain.errors import Unavailable
from domain.log import Scope
from infrastructure.cache import FileCache, edition_of
from infrastructure.languages import resolver_for
from infrastructure.processes import in_processes
from infrastructure.store import schema
from infrastructure.store.blobs import SqlBlobs
from infrastructure.store.log import EventLog
from infrastructure.store.sqlite import Damaged, SqliteDatabase, SqliteRecorder
from infrastructure.word_vectors import word_vectors
from projections.catalog import Catalog
from projections.index import Index, Progress, unobserved
from projections.pull import Feed
from projections.run_history import RunHistory

_INDEX_SOURCES = (
    "projections",
    "domain/words.py",
    "domain/paths.py",
    "domain/routes.py",
    "domain/pack/task.py",
)
_INDEX_ADAPTERS = ("infrastructure/languages", "infrastructure/word_vectors.py")


def wire(settings: Settings, progress: Progress = unobserved) -> Services:
    _make_home(settings.home)
    database = SqliteDatabase(settings.home / "satchel.db")
    recorder = SqliteRecorder(database)
    schema.prepare(database, recorder)
    log, blobs = EventLog(database, recorder, settings.limits), partial(SqlBlobs, database)
    catalog, history = _read_models(settings.home / "cache" / "models.db", log, blobs)
    return Services(
        log=log,
        blobs=blobs,
        catalog=catalog,
        history=history,
        index=Index(
            blobs, open_cache(settings), resolver_for, word_vectors, progress, in_processes
        ),
        limits=settings.limits,
        now=partial(datetime.now, UTC),
        entropy=os.urandom,
    )


def open_cache(settings: Settings) -> FileCache:
    edition = edition_of(*_INDEX_SOURCES, *_INDEX_ADAPTERS)
    return FileCache(settings.home / "cache" / "arrays", settings.limits.cache_bytes, edition)


def _make_home(home: Path) -> None:
    try:
        home.mkdir(0o700, parents=True, exist_ok=True)
        (home / "cache").mkdir(0o700, exist_ok=True)
        with suppress(FileExistsError):
            (home / "satchel.db").touch(0o600, exist_ok=False)
    except OSError as error:
        raise Unavailable(
            f"Cannot keep the store in {home}: {error.strerror}. "
            "Set SATCHEL_HOME to a folder that you can write to."
        ) from error


def _read_models(
    path: Path, feed: Feed, blobs: Callable[[Scope], Blobs]
) -> tuple[Catalog, RunHistory]:
    """They have a file of their own, so that catching up never takes the log's writer lock."""

    def open_them() -> tuple[Catalog, RunHistory]:
        database = SqliteDatabase(path, disposable=True)
        return Catalog(feed, database), RunHistory(feed, database, blobs)

    try:
        return open_them()
    except Damaged:
        return open_them()  # the damaged file has been discarded
