"""Runs, their selections, and which selection delivered which citation."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from types import MappingProxyType

import msgspec
from msgspec import Struct

from domain.blob import Blobs, from_blob
from domain.errors import Erased
from domain.log import Event, Recorded, Scope
from domain.run import RunStarted
from domain.selection import Choice, SelectionRecorded
from projections.pull import Feed
from projections.sql import Database
from projections.sql_model import SqlModel


class RunRow(Struct, frozen=True):
    id: str
    card: str
    station: str
    position: int
    started_at: datetime


class SelectionRow(Struct, frozen=True):
    event: SelectionRecorded
    position: int
    time: datetime
    revision: int
    previous: str | None


_SELECTIONS = """
    SELECT event, position, time,
        (SELECT COUNT(*) FROM selections WHERE {earlier}) + 1,
        (SELECT id FROM selections WHERE {earlier} ORDER BY position DESC LIMIT 1)
    FROM selections AS this WHERE organization = ? AND workspace = ? AND position <= ?
""".format(
    earlier="""organization = this.organization AND workspace = this.workspace AND run = this.run
    AND agent = this.agent AND role = this.role AND position < this.position"""
)


class RunHistory(SqlModel):
    name = "run_history"
    tables = MappingProxyType(
        {
            "runs": "id TEXT, card TEXT, station TEXT, position BIGINT, time TEXT",
            "selections": """id TEXT, run TEXT, agent TEXT, role TEXT, event TEXT,
                position BIGINT, time TEXT""",
            "deliveries": "citation TEXT, run TEXT, selection TEXT, position BIGINT",
        }
    )
    indexes = (
        ("runs", "position"),
        ("selections", "id"),
        ("selections", "run, position"),
        ("deliveries", "citation, position"),
        ("deliveries", "run"),
    )

    def __init__(self, feed: Feed, database: Database, blobs: Callable[[Scope], Blobs]) -> None:
        super().__init__(feed, database)
        self._blobs = blobs

    def apply(self, recorded: Recorded[Event]) -> None:
        when = recorded.position, recorded.time.isoformat()
        match event := recorded.event:
            case RunStarted():
                self._insert("runs", recorded, recorded.subject, event.card, event.station, *when)
            case SelectionRecorded():
                who = event.id, event.run, event.agent, event.role
                self._insert(
                    "selections", recorded, *who, msgspec.json.encode(event).decode(), *when
                )
                with suppress(Erased):
                    for item in from_blob(self._blobs(recorded.scope), event.choice, Choice).items:
                        delivery = item.citation, event.run, event.id, recorded.position
                        self._insert("deliveries", recorded, *delivery)

    def runs(self, scope: Scope, position: int, limit: int) -> list[RunRow]:
        """The runs started by then, newest first."""
        rows = self._select(
            position,
            """SELECT id, card, station, position, time FROM runs
            WHERE organization = ? AND workspace = ? AND position <= ?
            ORDER BY position DESC LIMIT ?""",
            *(*scope, position, limit),
        )
        return [
            RunRow(id, card, station, at, datetime.fromisoformat(time))
            for id, card, station, at, time in rows
        ]

    def selections(self, scope: Scope, position: int, run: str, limit: int) -> list[SelectionRow]:
        """A run's selections, newest first."""
        clause = "run = ? ORDER BY position DESC LIMIT ?"
        return self._selections(scope, position, clause, run, limit)

    def count_selections(self, scope: Scope, position: int, run: str) -> int:
        [(count,)] = self._select(
            position,
            """SELECT COUNT(*) FROM selections
            WHERE organization = ? AND workspace = ? AND run = ? AND position <= ?""",
            *(*scope, run, position),
        )
        return int(count)

    def selection(self, scope: Scope, position: int, id: str) -> SelectionRow | None:
        return next(iter(self._selections(scope, position, "id = ?", id)), None)

    def last_to_deliver(self, scope: Scope, position: int, citation: str) -> str | None:
        rows = self._select(
            position,
            """SELECT selection FROM deliveries WHERE organization = ? AND workspace = ?
            AND citation = ? AND position <= ? ORDER BY position DESC LIMIT 1""",
            *(*scope, citation, position),
        )
        return str(rows[0][0]) if rows else None

    def delivered(self, scope: Scope, position: int, run: str) -> set[str]:
        rows = self._select(
            position,
            """SELECT citation FROM deliveries
            WHERE organization = ? AND workspace = ? AND run = ? AND position <= ?""",
            *(*scope, run, position),
        )
        return {citation for (citation,) in rows}

    def _selections(
        self, scope: Scope, position: int, clause: str, *parameters: object
    ) -> list[SelectionRow]:
        rows = self._select(position, f"{_SELECTIONS} AND {clause}", *scope, position, *parameters)
        return [
            SelectionRow(
                msgspec.json.decode(event, type=SelectionRecorded),
                *(at, datetime.fromisoformat(time), revision, previous),
            )
            for event, at, time, revision, previous in rows
        ]
