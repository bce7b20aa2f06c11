"""What the read models that live in SQL tables have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from domain.identity import short_id
from domain.log.envelope import Event, Recorded, Scope
from projections.core.pull import Feed, pull
from projections.sql.database import Database, Row, TablesLost, create_table

T = TypeVar("T")

FOREVER = 2**62
"""The `until` of a row that still holds."""
SCOPE = "organization, workspace"
IN_SCOPE = "organization || '/' || workspace = ? || '/' || ?"
"""For finding one row by its id. No index can serve it, which leaves only the one that starts with
the id. Until it has statistics, PostgreSQL might otherwise read all of a new workspace's rows."""

_MODELS = "satchel_models"

_EVERY_ROW = "organization TEXT, workspace TEXT, position BIGINT"
_MODEL_COLUMNS = {
    "satchel_model": "TEXT PRIMARY KEY",
    "tables": "TEXT NOT NULL",  # the ones that it made, and so the only ones that it may drop
    "layout": "TEXT NOT NULL",
    "format": "BIGINT NOT NULL",
    "hash": "TEXT",  # of the event at its cursor
}


class SqlModel(ABC):
    """Tables and a cursor, saved together. They start afresh when they belong to another log."""

    name: ClassVar[str]
    format: ClassVar[int]
    """Raise it whenever the same events could give other rows. The model is then built again."""
    tables: ClassVar[Mapping[str, str]]
    """Each table's columns, after the organization, workspace and position that all start with."""
    indexes: ClassVar[Sequence[tuple[str, str]]] = ()

    def __init__(self, feed: Feed, database: Database) -> None:
        self._feed = feed
        self.database = database
        self._layout = short_id(self.tables, self.indexes)
        self._surviving_damage(self._prepare)

    @abstractmethod
    def apply(self, recorded: Recorded[Event]) -> None: ...

    def turn(self) -> AbstractContextManager[None]:
        return self.database.writing(patient=True)

    def cursor(self) -> int:
        return self._surviving_damage(self._position)

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        for recorded in page:
            self.apply(recorded)
        position = page[-1].position
        self.database.cursors.move(self.name, position)
        statement = f"UPDATE {_MODELS} SET hash = ? WHERE satchel_model = ?"
        self.database.execute(statement, self._feed.hash_at(position), self.name)

    def select(self, position: int, statement: str, *parameters: object) -> list[Row]:
        """Query, having first caught up with the position that the query is about."""

        def answer() -> list[Row]:
            pull(self._feed, self, position)
            return self.database.query(statement, *parameters)

        return self._surviving_damage(answer)

    def _insert(self, table: str, recorded: Recorded[Event], *values: object) -> None:
        row = (recorded.organization, recorded.workspace, recorded.position, *values)
        self.database.defer(f"INSERT INTO {table} VALUES (?, ?, ?{', ?' * len(values)})", row)

    def _position(self) -> int:
        if (position := self.database.cursors.position(self.name)) is None:
            raise TablesLost(f"The read model {self.name} is gone, and is being built again.")
        return position

    def _surviving_damage(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except TablesLost:
            self._prepare()
            return work()

    def _prepare(self) -> None:
        """Start afresh unless the tables fit the log. If they do, nothing is locked or written."""
        if not self._fits_the_log():
            with self.turn():
                if not self._fits_the_log():
                    self._start_afresh()

    def _fits_the_log(self) -> bool:
        if self.database.columns(_MODELS) != list(_MODEL_COLUMNS):
            return False
        rows = self.database.query(
            f"""SELECT hash FROM {_MODELS}
            WHERE satchel_model = ? AND layout = ? AND format = ?""",
            self.name,
            self._layout,
            self.format,
        )
        position = self.database.cursors.position(self.name)
        is_of_this_log = position is not None and rows == [(self._feed.hash_at(position),)]
        return is_of_this_log and all(map(self.database.columns, self.tables))

    def _start_afresh(self) -> None:
        database, own = self.database, f"FROM {_MODELS} WHERE satchel_model = ?"
        if database.columns(_MODELS) != list(_MODEL_COLUMNS):
            create_table(database, _MODELS, ", ".join(map(" ".join, _MODEL_COLUMNS.items())))
            database.cursors.create()
        [(made, layout)] = database.query(f"SELECT tables, layout {own}", self.name) or [("", "")]
        if layout == self._layout and all(map(database.columns, self.tables)):
            for table in self.tables:
                database.execute(f"DELETE FROM {table}")
        else:
            for table in made.split():
                database.execute(f"DROP TABLE IF EXISTS {table}")
            self._create_tables()
        database.execute(f"DELETE {own}", self.name)
        row = self.name, " ".join(self.tables), self._layout, self.format
        database.execute(f"INSERT INTO {_MODELS} VALUES (?, ?, ?, ?, NULL)", *row)
        database.cursors.move(self.name, 0)

    def _create_tables(self) -> None:
        for table, columns in self.tables.items():
            create_table(self.database, table, f"{_EVERY_ROW}, {columns}")
        for number, (table, columns) in enumerate(self.indexes):
            self.database.execute(f"CREATE INDEX {table}_{number} ON {table} ({columns})")


@dataclass(frozen=True)
class Queries:
    """Questions to one read model about one workspace, as it was at one position."""

    model: SqlModel
    scope: Scope
    position: int

    def _select(self, statement: str, *parameters: object) -> list[Row]:
        """The statement's first two parameters are the organization and the workspace."""
        return self.model.select(self.position, statement, *self.scope, *parameters)
