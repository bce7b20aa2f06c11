"""PostgreSQL, through eventsourcing's datastore and recorder."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row, tuple_row

from domain.errors import Invalid, Unavailable
from infrastructure.store.log import columns_of
from projections.sql import Row

LOG_LOCK, MODELS_LOCK = 0x5A7C4E1, 0x5A7C4E2
"""Advisory locks, which PostgreSQL keeps apart by database."""
STALL_SECONDS = 30
"""A writer that goes quiet for this long is cut off, so that it cannot hold the lock for ever."""
CONNECTIONS = 12

_OUTAGES = (psycopg.OperationalError, psycopg.InterfaceError, psycopg.InternalError)


class PostgresDatabase(PostgresDatastore):
    """A datastore whose transactions take the lock first, and which the recorder's reads join."""

    def __init__(self, url: str, lock: int) -> None:
        try:
            parameters = conninfo_to_dict(url)
        except psycopg.Error:
            # The library's own message would repeat the password.
            raise Invalid("SATCHEL_DATABASE_URL is not a PostgreSQL connection string.") from None
        super().__init__(
            *("", "", "", "", ""),
            connect_timeout=STALL_SECONDS,
            idle_in_transaction_session_timeout=STALL_SECONDS,
            max_overflow=CONNECTIONS - 1,
            originator_id_type="text",
        )
        self.pool.kwargs = {"connect_timeout": 5, **parameters, "row_factory": dict_row}
        self._lock = lock
        self._thread = threading.local()
        self._one_writer = threading.Lock()  # waiting here keeps connections free for readers
        with self._explained(), psycopg.connect(url, connect_timeout=5) as connection:
            # The pool would only say that it timed out. This says why it cannot connect.
            self.schema = connection.execute("SELECT current_schema()").fetchall()[0][0]
        self.pool.open()

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        if connection := getattr(self._thread, "connection", None):
            yield connection
            return
        with self._explained(), self.pool.connection() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        if getattr(self._thread, "connection", None):
            yield
            return
        with self._one_writer, self.get_connection() as connection:
            try:
                self._thread.connection = connection
                # Each statement must see what was committed while we waited for the lock.
                connection.execute(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; "
                    f"SELECT pg_advisory_xact_lock({self._lock:d})".encode(),
                    prepare=False,
                )
                yield  # the pool commits, or rolls back, as it takes the connection back
            finally:
                self._thread.connection = None

    def query(self, statement: str, *parameters: object) -> list[Row]:
        with self.get_connection() as connection:
            cursor = connection.cursor(row_factory=tuple_row, binary=True)
            return cursor.execute(_dialect(statement), parameters).fetchall()

    def execute(self, statement: str, *parameters: object) -> None:
        with self.writing(), self.get_connection() as connection:
            connection.execute(_dialect(statement), parameters)

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.writing(), self.get_connection() as connection:
            connection.cursor().executemany(_dialect(statement), rows)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (*_OUTAGES, psycopg.errors.InsufficientPrivilege) as error:
            if not self.pool.closed:
                self.pool.check()  # after a restart, every connection in it is dead too
            cause = str(error).strip().partition("\n")[0]
            raise Unavailable(f"Cannot use the PostgreSQL database: {cause}.") from error


def _dialect(statement: str) -> bytes:
    return statement.replace("?", "%s").encode()


class PostgresRecorder(PostgresApplicationRecorder):
    """Stores positions explicitly. The stock table's sequence would leave gaps."""

    position_column = "notification_id"  # the name by which the stock queries know it

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(database, events_table_name="events")
        self._database = database

    def create_table(self) -> None:
        for statement in (
            """CREATE TABLE events (
                notification_id BIGINT PRIMARY KEY,
                originator_id TEXT NOT NULL, originator_version BIGINT NOT NULL,
                topic TEXT NOT NULL, state BYTEA NOT NULL,
                organization TEXT NOT NULL, hash TEXT NOT NULL,
                UNIQUE (originator_id, originator_version))""",
            "CREATE INDEX events_chain ON events (organization, notification_id)",
            "CREATE INDEX events_stream ON events (originator_id, notification_id)",
        ):
            self._database.execute(statement)

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        statement = "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._database.execute_many(statement, columns_of(stored_events))
