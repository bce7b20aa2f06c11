"""PostgreSQL, through eventsourcing's datastore and recorder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import Any, cast

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row, tuple_row

from domain.errors import Invalid, Unavailable
from infrastructure.store.database import SPARE_SECONDS, SqlDatabase
from infrastructure.store.log import INSERT
from projections.sql import Row

Connection = psycopg.Connection[DictRow]

LOG_LOCK, MODELS_LOCK = 0x5A7C4E1, 0x5A7C4E2
"""Advisory locks, which PostgreSQL keeps apart by database."""
CONNECTIONS = 12
CONNECT_SECONDS = 5

_OUTAGES = (
    *(psycopg.OperationalError, psycopg.InterfaceError, psycopg.InternalError),
    psycopg.errors.InsufficientPrivilege,
)


class PostgresDatabase(SqlDatabase[Connection]):
    def __init__(self, url: str, lock: int, lock_seconds: int) -> None:
        super().__init__(lock_seconds)
        try:
            parameters = conninfo_to_dict(url)
        except psycopg.Error:
            # The library's own message would repeat the password.
            raise Invalid("SATCHEL_DATABASE_URL is not a PostgreSQL connection string.") from None
        self.datastore = _Datastore(self)
        self._lock = lock
        self._pool = self.datastore.pool
        self._pool.kwargs = {
            "connect_timeout": CONNECT_SECONDS,
            **parameters,
            "row_factory": dict_row,
        }
        with self._explained(), psycopg.connect(url, connect_timeout=CONNECT_SECONDS) as connection:
            # The pool would only say that it timed out. This says why it cannot connect.
            self.datastore.schema = connection.execute("SELECT current_schema()").fetchall()[0][0]
        self._pool.open()

    def scrub(self) -> None:
        self.query("VACUUM blobs")

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with self._explained(), self._pool.connection() as connection:
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _OUTAGES as error:
            if not self._pool.closed:
                self._pool.check()  # after a restart, every connection in it is dead too
            cause = str(error).strip().partition("\n")[0]
            raise Unavailable(f"Cannot use the PostgreSQL database: {cause}.") from error

    @contextmanager
    def _locked(self, connection: Connection, *, patient: bool) -> Iterator[None]:
        """The pool commits, or rolls back, as it takes the connection back."""
        stall, wait = 0 if patient else self.lock_seconds, self.lock_seconds + SPARE_SECONDS
        # Each statement must see what was committed while we waited for the lock.
        statements = f"""BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = '{stall:d}s';
            SET LOCAL lock_timeout = '{wait:d}s';
            SELECT pg_advisory_xact_lock({self._lock:d})"""
        connection.execute(statements.encode(), prepare=False)
        yield

    @contextmanager
    def _frozen(self, connection: Connection) -> Iterator[None]:
        connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", prepare=False)
        yield

    def _rows(
        self, connection: Connection, statement: str, parameters: Sequence[object]
    ) -> list[Row]:
        cursor = connection.cursor(row_factory=tuple_row, binary=True)
        cursor.execute(_dialect(statement), parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []

    def _many(
        self, connection: Connection, statement: str, rows: Iterable[Sequence[object]]
    ) -> None:
        connection.cursor().executemany(_dialect(statement), rows)

    def _each(
        self, connection: Connection, statement: str, parameters: Sequence[object]
    ) -> Iterator[Row]:
        with connection.cursor("scan", row_factory=tuple_row, binary=True) as cursor:
            yield from cursor.execute(_dialect(statement), parameters)


@lru_cache(1024)
def _dialect(statement: str) -> bytes:
    return statement.replace("?", "%s").encode()


class _Datastore(PostgresDatastore):
    """Has the recorder's statements join the database's transactions."""

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(
            *("", "", "", "", ""),
            connect_timeout=CONNECT_SECONDS,
            max_overflow=CONNECTIONS - 1,
            originator_id_type="text",
        )
        self._database = database

    def get_connection(self) -> AbstractContextManager[Connection]:  # type: ignore[override]
        return self._database.joined()


class PostgresRecorder(PostgresApplicationRecorder):
    """Stores positions explicitly. The stock table's sequence would leave gaps."""

    position_column = "notification_id"  # the name by which the stock queries know it

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(database.datastore, events_table_name="events")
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
        self._database.defer(INSERT, *cast("Sequence[Row]", stored_events))
