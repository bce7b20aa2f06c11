"""SQLite, through eventsourcing's pool and recorder."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import ConnectionUnavailableError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
)

from domain.errors import Unavailable
from infrastructure.store.database import SPARE_SECONDS, SqlDatabase
from infrastructure.store.deadman import Deadman
from infrastructure.store.log import INSERT
from projections.sql import Row


class Damaged(Unavailable):
    pass


class SqliteDatabase(SqlDatabase[sqlite3.Connection]):
    def __init__(self, path: Path, lock_seconds: int, *, disposable: bool = False) -> None:
        super().__init__(lock_seconds)
        self.path = path
        self.pool = _Pool(path, lock_seconds + SPARE_SECONDS, durable=not disposable)
        self._disposable = disposable
        self._deadman = None if disposable else Deadman(lock_seconds)

    def scrub(self) -> None:
        """Pages are zeroed as they are freed, but the write-ahead log still has the old ones."""
        if self.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise Unavailable(f"A long read keeps old pages in {self.path}-wal. Erase again.")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            pooled = self.pool.get_connection()
            try:
                yield cast("_Pooled", pooled).raw
            finally:
                self.pool.put_connection(pooled)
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

    @contextmanager
    def _locked(self, connection: sqlite3.Connection, *, patient: bool) -> Iterator[None]:
        connection.execute("BEGIN IMMEDIATE")
        with self._deadman.armed() if self._deadman and not patient else nullcontext(), connection:
            yield

    @contextmanager
    def _frozen(self, connection: sqlite3.Connection) -> Iterator[None]:
        connection.execute("BEGIN")
        with connection:
            yield

    def _rows(
        self, connection: sqlite3.Connection, statement: str, parameters: Sequence[object]
    ) -> list[Row]:
        return connection.execute(statement, parameters).fetchall()

    def _many(
        self, connection: sqlite3.Connection, statement: str, rows: Iterable[Sequence[object]]
    ) -> None:
        connection.executemany(statement, rows)

    def _each(
        self, connection: sqlite3.Connection, statement: str, parameters: Sequence[object]
    ) -> Iterator[Row]:
        return connection.execute(statement, parameters)


class _Pooled(SQLiteConnection):
    def __init__(self, raw: sqlite3.Connection) -> None:
        super().__init__(raw, max_age=None)
        self.raw = raw


class _Pool(SQLiteConnectionPool):
    def __init__(self, path: Path, wait_seconds: int, durable: bool) -> None:
        super().__init__(
            db_name=path.as_uri(), pool_size=16, max_overflow=64, pool_timeout=wait_seconds
        )
        self._synchronous = "FULL" if durable else "NORMAL"

    def _create_connection(self) -> SQLiteConnection:
        connection = sqlite3.connect(
            self.db_name, self.pool_timeout, isolation_level=None, check_same_thread=False, uri=True
        )
        _switch_to_wal(connection, self.pool_timeout)
        connection.execute(f"PRAGMA synchronous = {self._synchronous}")
        connection.execute("PRAGMA secure_delete = ON")
        return _Pooled(connection)


def _switch_to_wal(connection: sqlite3.Connection, wait_seconds: float) -> None:
    """When processes race to switch a new file, SQLite fails the losers without waiting."""
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


class _Datastore(SQLiteDatastore):
    """Has the recorder's statements join the database's transactions."""

    def __init__(self, database: SqliteDatabase) -> None:
        super().__init__(database.path.as_uri(), originator_id_type="text")
        self._database = database

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        with self._database.joined() as connection:
            cursor = connection.cursor()
            cursor.row_factory = sqlite3.Row
            yield SQLiteCursor(cursor)


class SqliteRecorder(SQLiteApplicationRecorder):
    """Stores positions explicitly. The stock table's would be renumbered by a dump."""

    position_column = "rowid"  # the name by which the stock queries know it

    def __init__(self, database: SqliteDatabase) -> None:
        super().__init__(_Datastore(database), "events")
        self._database = database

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

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        self._database.defer(INSERT, *cast("Sequence[Row]", stored_events))
