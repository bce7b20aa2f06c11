"""What the read models that live in SQL tables have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import ClassVar

from domain.identity import short_id
from domain.log import Event, Recorded
from projections.pull import Feed, pull
from projections.sql import Database, Row

FOREVER = 2**62
"""The `until` of a row that still holds."""

_EVERY_ROW = "organization TEXT, workspace TEXT, position BIGINT"
_CURSORS = """CREATE TABLE IF NOT EXISTS cursors (
    model TEXT PRIMARY KEY, layout TEXT NOT NULL, position BIGINT NOT NULL, hash TEXT)"""


class SqlModel(ABC):
    """Tables and a cursor, saved together. They start afresh when they belong to another log."""

    name: ClassVar[str]
    tables: ClassVar[Mapping[str, str]]
    """Each table's columns, after the organization, workspace and position that all start with."""
    indexes: ClassVar[Sequence[tuple[str, str]]] = ()

    def __init__(self, feed: Feed, database: Database) -> None:
        self._feed = feed
        self.database = database
        self._layout = short_id(self.tables, self.indexes)
        with database.writing():
            database.execute(_CURSORS)
            if not self._fits_the_log():
                self._start_afresh()

    @abstractmethod
    def apply(self, recorded: Recorded[Event]) -> None: ...

    def turn(self) -> AbstractContextManager[None]:
        return self.database.writing()

    def cursor(self) -> int:
        rows = self.database.query("SELECT position FROM cursors WHERE model = ?", self.name)
        return int(rows[0][0])

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        for recorded in page:
            self.apply(recorded)
        position = page[-1].position
        self.database.execute(
            "UPDATE cursors SET position = ?, hash = ? WHERE model = ?",
            *(position, self._feed.hash_at(position), self.name),
        )

    def _select(self, position: int, statement: str, *parameters: object) -> list[Row]:
        """Query, having first caught up with the position that the query is about."""
        pull(self._feed, self, position)
        return self.database.query(statement, *parameters)

    def _insert(self, table: str, recorded: Recorded[Event], *values: object) -> None:
        row = (recorded.organization, recorded.workspace, recorded.position, *values)
        self.database.defer(f"INSERT INTO {table} VALUES (?, ?, ?{', ?' * len(values)})", row)

    def _fits_the_log(self) -> bool:
        rows = self.database.query(
            "SELECT position, hash FROM cursors WHERE model = ? AND layout = ?",
            *(self.name, self._layout),
        )
        return any(self._feed.hash_at(position) == hash for position, hash in rows)

    def _start_afresh(self) -> None:
        execute = self.database.execute
        for table, columns in self.tables.items():
            execute(f"DROP TABLE IF EXISTS {table}")
            execute(f"CREATE TABLE {table} ({_EVERY_ROW}, {columns})")
        for number, (table, columns) in enumerate(self.indexes):
            execute(
                f"CREATE INDEX {table}_{number} ON {table} (organization, workspace, {columns})"
            )
        execute("DELETE FROM cursors WHERE model = ?", self.name)
        execute("INSERT INTO cursors VALUES (?, ?, 0, NULL)", self.name, self._layout)
