"""The event log: envelopes and the hash chain, over one of eventsourcing's recorders."""

import operator
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from typing import Any, Protocol, cast

import msgspec
from eventsourcing.persistence import Notification, StoredEvent

from domain.errors import Unavailable
from domain.events import EVENT_TYPES
from domain.identity import digest
from domain.limits import Limits
from domain.log import Event, Recorded, Scope
from projections.sql import Database, Row, places

GENESIS = "0" * 64
"""What an organization's first event is chained to."""

_ANY_EVENT: Any = reduce(operator.or_, EVENT_TYPES)
_decoder = msgspec.json.Decoder(Recorded[_ANY_EVENT])


@dataclass(frozen=True)
class Chained(Notification):
    organization: str
    hash: str


def columns_of(events: Sequence[StoredEvent]) -> list[Row]:
    return [
        (e.id, e.originator_id, e.originator_version, e.topic, e.state, e.organization, e.hash)
        for e in cast("Sequence[Chained]", events)
    ]


class Recorder(Protocol):
    position_column: str

    def create_table(self) -> None: ...

    def insert_events(self, stored_events: Sequence[StoredEvent]) -> object: ...

    def select_events(self, originator_id: str) -> Sequence[StoredEvent]: ...

    def select_notifications(self, start: int | None, limit: int) -> Sequence[Notification]: ...

    def max_notification_id(self) -> int | None: ...


def chain(previous: str, state: bytes) -> str:
    """An event's hash covers the bytes as stored, never a re-encoding of them."""
    return digest(previous.encode() + state)


class EventLog:
    def __init__(self, database: Database, recorder: Recorder, limits: Limits) -> None:
        self._database = database
        self._recorder = recorder
        self._limits = limits
        self._position = recorder.position_column

    def writing(self) -> AbstractContextManager[None]:
        return self._database.writing()

    def head(self) -> int:
        return self._recorder.max_notification_id() or 0

    def after(self, position: int, limit: int) -> list[Recorded[Event]]:
        return [
            _decode(one.state) for one in self._recorder.select_notifications(position + 1, limit)
        ]

    def hash_at(self, position: int) -> str | None:
        rows = self._database.query(f"SELECT hash FROM events WHERE {self._position} = ?", position)
        return str(rows[0][0]) if rows else None

    def stream(self, scope: Scope, stream: str, until: int) -> list[Recorded[Any]]:
        stored = self._recorder.select_events(_originator(scope, stream))
        return [one for event in stored if (one := _decode(event.state)).position <= until]

    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None:
        rows = self._database.query(
            f"""SELECT state FROM events WHERE originator_id = ? AND {self._position} <= ?
            ORDER BY {self._position} DESC LIMIT 1""",
            *(_originator(scope, stream), until),
        )
        return _decode(rows[0][0]) if rows else None

    def between(
        self, scope: Scope, streams: Collection[str], after: int, until: int
    ) -> list[Recorded[Any]]:
        originators = [_originator(scope, stream) for stream in streams]
        rows = self._database.query(
            f"""SELECT state FROM events WHERE originator_id IN ({places(originators)})
            AND {self._position} > ? AND {self._position} <= ?""",
            *(*originators, after, until),
        )
        return sorted((_decode(state) for (state,) in rows), key=lambda one: one.position)

    def of_organization(
        self, organization: str, after: int, until: int, limit: int
    ) -> list[tuple[Recorded[Any], str]]:
        rows = self._database.query(
            f"""SELECT state, hash FROM events WHERE organization = ?
            AND {self._position} > ? AND {self._position} <= ? ORDER BY {self._position} LIMIT ?""",
            *(organization, after, until, limit),
        )
        return [(_decode(state), hash) for state, hash in rows]

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> list[Recorded[Any]]:
        with self.writing():
            head = self.head()
            last = self.last(scope, stream, head)
            version = last.version if last else 0
            time = max([time, *(latest.time for latest in self.after(head - 1, 1))])
            recorded = [
                Recorded(head + count, stream, version + count, *scope, actor, time, event)
                for count, event in enumerate(events, 1)
            ]
            self._recorder.insert_events(self._chained(scope.organization, recorded))
        return recorded

    def _chained(self, organization: str, recorded: Sequence[Recorded[Event]]) -> list[Chained]:
        rows = self._database.query(
            f"""SELECT hash FROM events WHERE organization = ?
            ORDER BY {self._position} DESC LIMIT 1""",
            organization,
        )
        hash, chained = rows[0][0] if rows else GENESIS, []
        for one in recorded:
            state, topic = msgspec.json.encode(one), one.event.type()
            self._limits.check("event_bytes", f"The event {topic}", len(state))
            hash = chain(hash, state)
            originator = _originator(one.scope, one.stream)
            chained.append(
                Chained(originator, one.version, topic, state, one.position, organization, hash)
            )
        return chained


def _originator(scope: Scope, stream: str) -> str:
    return "/".join((*scope, stream))


def _decode(state: bytes) -> Recorded[Any]:
    try:
        return _decoder.decode(state)
    except msgspec.DecodeError as error:
        raise Unavailable(
            f"Cannot read the event that starts {state[:60]!r}: {error}. "
            "The store is damaged, or was written by a newer Satchel."
        ) from error
