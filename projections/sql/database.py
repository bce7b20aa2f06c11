"""The little that read models and stores need of a SQL database."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from domain.errors import Unavailable

Row = tuple[Any, ...]


class TablesLost(Unavailable):
    """A read model's tables were damaged or deleted, and it has to start afresh."""


class Cursors(Protocol):
    """The position that each read model has reached. A move joins the thread's transaction."""

    def create(self) -> None: ...

    def position(self, name: str) -> int | None: ...

    def move(self, name: str, position: int) -> None: ...


class Database(Protocol):
    """Statements are in one portable dialect: `?` parameters, and BIGINT, TEXT and BYTEA."""

    @property
    def cursors(self) -> Cursors: ...

    def writing(self, *, patient: bool = False) -> AbstractContextManager[None]:
        """Hold the writer lock in one transaction. Everything this thread does meanwhile joins.

        Only a patient writer has no deadline.
        """

    def columns(self, table: str) -> list[str]:
        """Empty if there is no such table."""

    def snapshot(self) -> AbstractContextManager[None]:
        """Have this thread read one unchanging state, without holding anybody up."""

    def query(self, statement: str, *parameters: object) -> list[Row]: ...

    def scan(self, statement: str, *parameters: object) -> Iterator[Row]:
        """A query, within a transaction, whose rows need not fit in memory."""

    def execute(self, statement: str, *parameters: object) -> None: ...

    def flush(self) -> None:
        """Run now what has been deferred."""

    def defer(self, statement: str, *rows: Sequence[object]) -> None:
        """Run a statement for each row, in bulk, before the next read or the commit.

        One statement's rows keep their order, and every INSERT comes before any other statement.
        """


def require_unused(database: Database, table: str) -> None:
    if database.columns(table):
        raise Unavailable(
            f"The database has a table {table!r} that Satchel did not make. Rename it, or give "
            "Satchel a schema or a database of its own."
        )


def create_table(database: Database, table: str, columns: str) -> None:
    require_unused(database, table)
    database.execute(f"CREATE TABLE {table} ({columns})")


def places(values: Sequence[object]) -> str:
    """A placeholder for each value, for an IN list."""
    return ", ".join("?" * len(values))
