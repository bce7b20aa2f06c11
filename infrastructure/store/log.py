"""The event log: envelopes and the hash chain, over one of eventsourcing's recorders."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Protocol, cast

import msgspec
from eventsourcing.persistence import StoredEvent

from domain.chain import GENESIS, Link, chain, link_of, originator
from domain.events import decode
from domain.identity import Hash
from domain.limits import Limits
from domain.log import Event, Recorded, Scope
from infrastructure.store.database import SqlDatabase
from projections.sql import places

INSERT = "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)"
"""Takes a `Link`."""
REMEMBERED_STREAMS = 20_000

_BEGINNING = datetime.min.replace(tzinfo=UTC)


class Recorder(Protocol):
    position_column: str

    def create_table(self) -> None: ...

    def insert_events(self, stored_events: Sequence[StoredEvent]) -> object: ...

    def select_events(self, originator_id: str) -> Sequence[StoredEvent]: ...

    def max_notification_id(self) -> int | None: ...


@dataclass
class _Tip:
    """What the lock's holder knows of the log's end. It holds until another process appends."""

    position: int = 0
    hash: Hash = GENESIS
    time: datetime = _BEGINNING
    chains: dict[str, Hash] = field(default_factory=dict)
    latest: dict[str, Recorded[Any] | None] = field(default_factory=dict)


class _Holder(threading.local):
    tip: _Tip | None = None


class EventLog:
    def __init__(self, database: SqlDatabase[Any], recorder: Recorder, limits: Limits) -> None:
        self._database = database
        self._recorder = recorder
        self._limits = limits
        self._at = recorder.position_column
        self._tip = _Tip()
        self._holder = _Holder()

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._holder.tip:
            yield
            return
        with self._database.writing():
            try:
                self._holder.tip = self._tip = self._present_tip()
                yield
            finally:
                self._holder.tip = None

    def _present_tip(self) -> _Tip:
        rows = self._database.query(
            f"SELECT {self._at}, hash, state FROM events ORDER BY {self._at} DESC LIMIT 1"
        )
        for position, hash, state in rows:
            is_known = (position, hash) == (self._tip.position, self._tip.hash)
            if is_known and len(self._tip.latest) < REMEMBERED_STREAMS:
                return self._tip
            return _Tip(position, hash, decode(state).time)
        return _Tip()

    def head(self) -> int:
        tip = self._holder.tip
        return tip.position if tip else self._recorder.max_notification_id() or 0

    def time_at(self, position: int) -> datetime | None:
        if (tip := self._holder.tip) and position == tip.position > 0:
            return tip.time
        return next((one.time for one in self._events(f"{self._at} = ?", position)), None)

    def hash_at(self, position: int) -> str | None:
        rows = self._database.query(f"SELECT hash FROM events WHERE {self._at} = ?", position)
        return str(rows[0][0]) if rows else None

    def after(self, position: int, limit: int) -> list[Recorded[Any]]:
        return self._events(f"{self._at} > ? ORDER BY {self._at} LIMIT ?", position, limit)

    def links(self, organization: str | None, after: int, until: int, limit: int) -> list[Link]:
        own = [] if organization is None else [organization]
        rows = self._database.query(
            f"""SELECT * FROM events WHERE {"organization = ? AND" * len(own)}
            {self._at} > ? AND {self._at} <= ? ORDER BY {self._at} LIMIT ?""",
            *(*own, after, until, limit),
        )
        return list(map(Link._make, rows))

    def organizations(self) -> list[str]:
        return sorted(
            one for (one,) in self._database.query("SELECT DISTINCT organization FROM events")
        )

    def gaps(self) -> list[int]:
        rows = self._database.query(
            f"""SELECT {self._at} - 1 FROM events AS this WHERE {self._at} > 1 AND NOT EXISTS
            (SELECT 1 FROM events WHERE {self._at} = this.{self._at} - 1) ORDER BY 1 LIMIT 100"""
        )
        return [position for (position,) in rows]

    def stream(self, scope: Scope, stream: str, until: int) -> list[Recorded[Any]]:
        stored = self._recorder.select_events(originator(scope, stream))
        return [one for event in stored if (one := decode(event.state)).position <= until]

    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None:
        name, tip = originator(scope, stream), self._holder.tip
        statement = f"""SELECT state FROM events WHERE originator_id = ? AND {self._at} <= ?
            ORDER BY {self._at} DESC LIMIT 1"""
        if tip is None or until < tip.position:
            return _first(self._database.query(statement, name, until))
        if name not in tip.latest:  # and so this transaction has not appended to it
            tip.latest[name] = _first(self._database.peek(statement, name, until))
        return tip.latest[name]

    def between(
        self, scope: Scope, streams: Collection[str], after: int, until: int
    ) -> list[Recorded[Any]]:
        names = [originator(scope, stream) for stream in streams]
        condition = f"originator_id IN ({places(names)}) AND {self._at} > ? AND {self._at} <= ?"
        return sorted(self._events(condition, *names, after, until), key=lambda one: one.position)

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> list[Recorded[Any]]:
        if (tip := self._holder.tip) is None:
            with self.writing():
                return self.append(scope, stream, events, actor, time)
        last = self.last(scope, stream, tip.position)
        version, time = last.version if last else 0, max(time, tip.time)
        hash = tip.chains.get(scope.organization) or self._end_of_chain(scope.organization)
        recorded, links = [], []
        for count, event in enumerate(events, 1):
            one = Recorded(
                tip.position + count, stream, version + count, *scope, actor, time, event
            )
            state = msgspec.json.encode(one)
            self._limits.check("event_bytes", "The event", len(state))
            recorded.append(one)
            links.append(link_of(one, state, hash := chain(hash, state)))
        if recorded:
            self._recorder.insert_events(cast("list[StoredEvent]", links))
            tip.position, tip.hash, tip.time = recorded[-1].position, hash, time
            tip.chains[scope.organization] = hash
            tip.latest[links[-1].originator_id] = recorded[-1]
        return recorded

    def _end_of_chain(self, organization: str) -> Hash:
        rows = self._database.peek(
            f"SELECT hash FROM events WHERE organization = ? ORDER BY {self._at} DESC LIMIT 1",
            organization,
        )
        return str(rows[0][0]) if rows else GENESIS

    def _events(self, condition: str, *parameters: object) -> list[Recorded[Any]]:
        rows = self._database.query(f"SELECT state FROM events WHERE {condition}", *parameters)
        return [decode(state) for (state,) in rows]


def _first(rows: Sequence[tuple[bytes, ...]]) -> Recorded[Any] | None:
    return decode(rows[0][0]) if rows else None
