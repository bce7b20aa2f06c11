"""SQLite, through eventsourcing's datastore and recorder."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import ConnectionUnavailableError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
)

from domain.errors import Unavailable
from infrastructure.store.log import columns_of
from projections.sql import Row

LOCK_SECONDS = 60


class Damaged(Unavailable):
    pass


class SqliteDatabase(SQLiteDatastore):
    """A datastore whose transactions take the lock first, and which the recorder's reads join."""

    def __init__(self, path: Path, *, disposable: bool = False) -> None:
        super().__init__(path.as_uri(), originator_id_type="text")
        self.pool = _Pool(path, durable=not disposable)
        self.path = path
        self._disposable = disposable
        self._thread = threading.local()

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        if cursor := getattr(self._thread, "cursor", None):
            yield cursor
            return
        with self._explained(), self.get_connection(commit=commit) as connection:
            cursor = connection.cursor()
            if not commit:
                yield cursor
                return
            try:
                cursor.execute("BEGIN IMMEDIATE")
                self._thread.cursor = cursor
                yield cursor
                connection.commit()
            finally:
                self._thread.cursor = None
                connection.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.transaction(commit=True):
            yield

    def query(self, statement: str, *parameters: object) -> list[Row]:
        with self.transaction(commit=False) as cursor:
            cursor.execute(statement, parameters)
            return list(map(tuple, cursor.fetchall()))

    def execute(self, statement: str, *parameters: object) -> None:
        with self.transaction(commit=True) as cursor:
            cursor.execute(statement, parameters)

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(commit=True) as cursor:
            cursor.executemany(statement, rows)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, ConnectionUnavailableError) as error:
            raise Unavailable(f"Cannot use {self.path}: {error}.") from error
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            cure = "Restore it from a backup."
            if self._disposable:
                for suffix in ("", "-wal", "-shm"):
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                cure = "It has been discarded, and will be built again at the next start."
            raise Damaged(f"{self.path} is damaged: {error}. {cure}") from error


class _Pool(SQLiteConnectionPool):
    def __init__(self, path: Path, durable: bool) -> None:
        super().__init__(
            db_name=path.as_uri(), pool_size=16, max_overflow=64, pool_timeout=LOCK_SECONDS
        )
        self._synchronous = "FULL" if durable else "NORMAL"

    def _create_connection(self) -> SQLiteConnection:
        connection = sqlite3.connect(
            self.db_name, LOCK_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.row_factory = sqlite3.Row
        _switch_to_wal(connection)
        connection.execute(f"PRAGMA synchronous = {self._synchronous}")
        connection.execute("PRAGMA secure_delete = ON")
        return SQLiteConnection(connection, max_age=None)


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """When processes race to switch a new file, SQLite fails the losers without waiting."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


class SqliteRecorder(SQLiteApplicationRecorder):
    """Stores positions explicitly. The stock table's would be renumbered by a dump."""

    position_column = "rowid"  # the name by which the stock queries know it

    def __init__(self, database: SqliteDatabase) -> None:
        super().__init__(database, "events")

    def construct_create_table_statements(self) -> list[str]:
        return [
            """CREATE TABLE events (
                rowid INTEGER PRIMARY KEY,
                originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL,
                topic TEXT NOT NULL, state BLOB NOT NULL,
                organization TEXT NOT NULL, hash TEXT NOT NULL,
                UNIQUE (originator_id, originator_version))""",
            "CREATE INDEX events_chain ON events (organization, rowid)",
            "CREATE INDEX events_stream ON events (originator_id, rowid)",
        ]

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **_: Any
    ) -> None:
        c.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", columns_of(stored_events))
