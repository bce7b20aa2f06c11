"""The little that read models and stores need of a SQL database."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = tuple[Any, ...]


class Database(Protocol):
    """Statements are in one portable dialect: `?` parameters, and BIGINT, TEXT and BYTEA."""

    def writing(self) -> AbstractContextManager[None]:
        """Hold the writer lock in one transaction. Everything this thread does meanwhile joins."""

    def query(self, statement: str, *parameters: object) -> list[Row]: ...

    def execute(self, statement: str, *parameters: object) -> None: ...

    def execute_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...


def places(values: Sequence[object]) -> str:
    """A placeholder for each value, for an IN list."""
    return ", ".join("?" * len(values))
