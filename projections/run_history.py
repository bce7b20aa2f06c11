"""Runs, their selections, and who was given which citation."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from domain.blob import Blobs, from_blob
from domain.errors import Erased
from domain.identity import Hash
from domain.log import Event, Recorded, Scope
from domain.run_events import RunStarted, Searched
from domain.selection import Choice, SelectionDeleted, SelectionImported, SelectionRecorded
from projections.pull import Feed
from projections.sql import Database
from projections.sql_model import FOREVER, SqlModel


class SelectionRow(NamedTuple):
    event: SelectionRecorded | SelectionImported
    position: int
    time: datetime
    revision: int
    previous: str | None
    deleted_at: int
    """The position of its tombstone, or `FOREVER`."""


class Delivery(NamedTuple):
    run: str
    agent: str
    role: str
    selection: str | None
    """None for the result of a search."""
    choice: Hash


_EARLIER = """organization = this.organization AND workspace = this.workspace AND run = this.run
    AND stream = this.stream AND position < this.position"""
_SELECTIONS = f"""
    SELECT event, position, time,
        (SELECT COUNT(*) FROM selections WHERE {_EARLIER}) + 1,
        (SELECT id FROM selections WHERE {_EARLIER} ORDER BY position DESC LIMIT 1), deleted
    FROM selections AS this WHERE organization = ? AND workspace = ? AND position <= ?"""
_decode = msgspec.json.Decoder(SelectionRecorded | SelectionImported).decode


class RunHistory(SqlModel):
    name = "run_history"
    tables = MappingProxyType(
        {
            "runs": "id TEXT, card TEXT, position BIGINT",
            "selections": """id TEXT, run TEXT, stream TEXT, event TEXT,
                position BIGINT, time TEXT, deleted BIGINT""",
            "deliveries": """citation TEXT, run TEXT, agent TEXT, role TEXT, selection TEXT,
                choice TEXT, position BIGINT""",
        }
    )
    indexes = (
        ("runs", "position"),
        ("runs", "card, position"),
        ("selections", "id"),
        ("selections", "run, position"),
        ("deliveries", "citation, position"),
        ("deliveries", "run"),
    )

    def __init__(self, feed: Feed, database: Database, blobs: Callable[[Scope], Blobs]) -> None:
        super().__init__(feed, database)
        self._blobs = blobs

    def apply(self, recorded: Recorded[Event]) -> None:
        match event := recorded.event:
            case RunStarted():
                self._insert("runs", recorded, recorded.subject, event.card, recorded.position)
            case SelectionRecorded() | SelectionImported():
                self._insert(
                    *("selections", recorded, event.id, event.run, recorded.stream),
                    *(msgspec.json.encode(event).decode(), recorded.position),
                    *(recorded.time.isoformat(), FOREVER),
                )
                if isinstance(event, SelectionRecorded):
                    self._deliver(
                        recorded,
                        Delivery(event.run, event.agent, event.role, event.id, event.choice),
                    )
            case Searched():
                self._deliver(
                    recorded,
                    Delivery(recorded.subject, event.agent, event.role, None, event.choice),
                )
            case SelectionDeleted():
                self._database.execute(
                    """UPDATE selections SET deleted = ?
                    WHERE organization = ? AND workspace = ? AND id = ?""",
                    *(recorded.position, *recorded.scope, event.id),
                )

    def _deliver(self, recorded: Recorded[Event], delivery: Delivery) -> None:
        with suppress(Erased):
            items = from_blob(self._blobs(recorded.scope), delivery.choice, Choice).items
            self._database.execute_many(
                "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(*recorded.scope, item.citation, *delivery, recorded.position) for item in items],
            )

    def runs(
        self, scope: Scope, position: int, card: str | None, limit: int
    ) -> list[tuple[str, int]]:
        """The runs started by then, newest first, each with the position of its start."""
        return self._select(
            position,
            f"""SELECT id, position FROM runs WHERE organization = ? AND workspace = ?
            AND position <= ? {"AND card = ?" if card else ""} ORDER BY position DESC LIMIT ?""",
            *(*scope, position, *([card] if card else []), limit),
        )

    def selections(
        self, scope: Scope, position: int, run: str, limit: int = FOREVER
    ) -> list[SelectionRow]:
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

    def last_delivery(
        self, scope: Scope, position: int, citation: str, columns: Mapping[str, str | None]
    ) -> Delivery | None:
        """The latest delivery of a citation that has the given run, agent, role or selection."""
        given = {f"AND {name} = ?": value for name, value in columns.items() if value}
        rows = self._select(
            position,
            f"""SELECT run, agent, role, selection, choice FROM deliveries
            WHERE organization = ? AND workspace = ? AND citation = ? AND position <= ?
            {" ".join(given)} ORDER BY position DESC LIMIT 1""",
            *(*scope, citation, position, *given.values()),
        )
        return Delivery._make(rows[0]) if rows else None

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
                _decode(event), at, datetime.fromisoformat(time), revision, previous, deleted
            )
            for event, at, time, revision, previous, deleted in rows
        ]
