"""The little that read models and stores need of a SQL database."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = tuple[Any, ...]


class Database(Protocol):
    """Statements are in one portable dialect: `?` parameters, and BIGINT, TEXT and BYTEA."""

    def writing(self) -> AbstractContextManager[None]:
        """Hold the writer lock in one transaction. Everything this thread does meanwhile joins."""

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


def places(values: Sequence[object]) -> str:
    """A placeholder for each value, for an IN list."""
    return ", ".join("?" * len(values))
