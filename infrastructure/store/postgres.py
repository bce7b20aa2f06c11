"""PostgreSQL, through eventsourcing's datastore and recorder.

Nothing is set on a session, so a pooler may give each transaction another server connection.
"""

import selectors
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, lru_cache

import psycopg
from eventsourcing.postgres import (
    PostgresApplicationRecorder,
    PostgresDatastore,
    PostgresTrackingRecorder,
)
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import TransactionStatus
from psycopg.rows import DictRow, dict_row, tuple_row

from domain.errors import Invalid, Unavailable
from infrastructure.store import blobs, keys
from infrastructure.store.cursors import TrackedCursors
from infrastructure.store.database import SqlDatabase
from infrastructure.store.log import TABLE
from infrastructure.store.pool import Pool
from projections.sql.database import Row

Connection = psycopg.Connection[DictRow]

LOG_LOCK, MODELS_LOCK = 0x5A7C4E1, 0x5A7C4E2
"""Advisory locks, which PostgreSQL keeps apart by database."""
CURSORS = "satchel_model_cursors"
CONNECTIONS = 12
CONNECT_SECONDS = 5
TRUSTED_IDLE_SECONDS = 1
"""A firewall may drop a connection without a word, so one that was idle for longer is tried."""

_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.InternalError,
    psycopg.errors.InsufficientPrivilege,
)


class PostgresDatabase(SqlDatabase[Connection]):
    def __init__(self, url: str, lock: int, lock_seconds: int) -> None:
        super().__init__(lock_seconds)
        try:
            given = {"connect_timeout": CONNECT_SECONDS} | conninfo_to_dict(url)
        except psycopg.Error:
            # The library's own message would repeat the password.
            raise Invalid("SATCHEL_DATABASE_URL is not a PostgreSQL connection string.") from None
        self._address = make_conninfo("", **given | {"client_encoding": "UTF8"})
        self._lock = lock
        self._pool = Pool(self._connect, _is_usable, size=CONNECTIONS, wait_seconds=CONNECT_SECONDS)
        [(self.schema, self.encoding)] = self.query(
            "SELECT current_schema(), current_setting('server_encoding')"
        )
        if self.schema is None:
            raise Unavailable("The PostgreSQL role's search_path names no schema that it may use.")

    @cached_property
    def cursors(self) -> TrackedCursors:
        recorder = PostgresTrackingRecorder(_Datastore(self), tracking_table_name=CURSORS)
        return TrackedCursors(self, recorder, CURSORS)

    def require_storable(self, state: bytes) -> None:
        if self.encoding != "UTF8":
            self.peek("SELECT CAST(? AS TEXT)", state.decode())

    def columns(self, table: str) -> list[str]:
        rows = self.query(
            """SELECT attname FROM pg_attribute JOIN pg_class ON attrelid = pg_class.oid
            JOIN pg_namespace ON relnamespace = pg_namespace.oid
            WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped
            ORDER BY attnum""",
            self.schema,
            table,
        )
        return [name for (name,) in rows]

    def scrub(self, *, wait: bool) -> None:
        self.query(f"VACUUM (SKIP_LOCKED {not wait}) {blobs.TABLE}, {keys.ANSWERS}")

    def _connect(self) -> Connection:
        connection = Connection.connect(
            self._address, autocommit=True, row_factory=dict_row, prepare_threshold=None
        )
        [row] = connection.execute("SELECT pg_backend_pid() AS pid").fetchall()
        # A pooler makes up the process id. Behind one, a prepared statement would stay with a
        # server connection that the next transaction may not get.
        if row["pid"] == connection.info.backend_pid:
            connection.prepare_threshold = 5
        return connection

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._pool.borrowed() as connection:
                yield connection
        except _OUTAGES as error:
            cause = str(error).strip().partition("\n")[0]
            raise Unavailable(f"Cannot use the PostgreSQL database: {cause}.") from error
        except psycopg.errors.UntranslatableCharacter as error:
            raise Invalid(
                f"A name has a character that this PostgreSQL database's encoding, "
                f"{self.encoding}, lacks. Export the store, and import it into a UTF8 database."
            ) from error

    def _locked(self, connection: Connection, *, patient: bool) -> AbstractContextManager[None]:
        stall = 0 if patient else self.lock_seconds
        # Each statement must see what was committed while we waited for the lock.
        return _transaction(
            connection,
            f"""BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = '{stall:d}s';
            SET LOCAL lock_timeout = '{self.wait_seconds:d}s';
            SELECT pg_advisory_xact_lock({self._lock:d})""",
        )

    def _frozen(self, connection: Connection) -> AbstractContextManager[None]:
        return _transaction(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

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


def _is_usable(connection: Connection, idle_seconds: float) -> bool:
    """Whether the connection is alive. It is tried if it was long idle, or has unread input."""
    if connection.info.transaction_status != TransactionStatus.IDLE:
        return False
    with selectors.PollSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        if idle_seconds < TRUSTED_IDLE_SECONDS and not selector.select(0):
            return True
    with suppress(psycopg.Error):
        return bool(connection.execute("SELECT 1"))
    return False


@contextmanager
def _transaction(connection: Connection, opening: str) -> Iterator[None]:
    try:
        connection.execute(opening.encode(), prepare=False)
        yield
        connection.commit()
    finally:
        with suppress(psycopg.Error):
            connection.rollback()


@lru_cache(1024)
def _dialect(statement: str) -> bytes:
    return statement.replace("?", "%s").encode()


class _Datastore(PostgresDatastore):
    """Has the recorder's statements join the database's transactions."""

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(  # its own pool is never opened, and so needs no address
            dbname="",
            host="",
            port="",
            user="",
            password="",
            schema=database.schema,
            originator_id_type="text",
            single_row_tracking=False,
        )
        self._database = database

    def get_connection(self) -> AbstractContextManager[Connection]:  # type: ignore[override]
        return self._database.joined()


class PostgresRecorder(PostgresApplicationRecorder):
    """Stores positions explicitly. The stock table's sequence would leave gaps."""

    position_column = "notification_id"  # the name by which the stock queries know it

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(_Datastore(database), events_table_name=TABLE)
        self._database = database

    def create_table(self) -> None:
        if (encoding := self._database.encoding) != "UTF8":
            raise Unavailable(
                f"The PostgreSQL database has the encoding {encoding}, and Satchel needs UTF8. "
                "Make one with `createdb --encoding=UTF8 --template=template0`."
            )
        for statement in (
            f"""CREATE TABLE {TABLE} (
                notification_id BIGINT PRIMARY KEY,
                originator_id TEXT NOT NULL, originator_version BIGINT NOT NULL,
                topic TEXT NOT NULL, state BYTEA NOT NULL,
                organization TEXT NOT NULL, hash TEXT NOT NULL,
                UNIQUE (originator_id, originator_version))""",
            f"CREATE INDEX {TABLE}_chain ON {TABLE} (organization, notification_id)",
            f"CREATE INDEX {TABLE}_stream ON {TABLE} (originator_id, notification_id)",
        ):
            self._database.execute(statement)
