"""The event log: envelopes and the hash chain, over one of eventsourcing's recorders."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
from eventsourcing.application import LRUCache
from eventsourcing.persistence import Notification

from domain.entities.kind import Removed, Saved
from domain.events import Unreadable, decode
from domain.identity import Hash
from domain.limits import Limits
from domain.log.chain import GENESIS, EventRow, chain, originator, row_of, scope_and_stream
from domain.log.envelope import Decider, Event, Recorded, Scope
from domain.log.lease import CLOCK_SKEW
from infrastructure.store.database import SqlDatabase
from projections.sql.database import Row, places

S = TypeVar("S")

TABLE = "satchel_log"
INSERT = f"INSERT INTO {TABLE} VALUES (?, ?, ?, ?, ?, ?, ?)"
"""Takes an `EventRow`."""
SETBACKS = "satchel_clock_setbacks"
"""The positions whose time is well before that of the event ahead of them."""
SETBACK_COLUMNS = "position BIGINT NOT NULL"
INSERT_SETBACK = f"INSERT INTO {SETBACKS} VALUES (?)"

REMEMBERED_STREAMS = 20_000
FOLDED_STREAMS = 1000
_NAMED_STREAMS = 500


class Recorder(Protocol):
    """Reads the log. Rows are inserted directly, since its inserts take no position or hash."""

    position_column: str

    def create_table(self) -> None: ...

    def select_notifications(self, start: int, limit: int) -> Sequence[Notification]: ...

    def max_notification_id(self) -> int | None: ...


@dataclass
class _Tip:
    """What the lock's holder knows of the log's end. Valid until another process appends."""

    position: int = 0
    hash: Hash = GENESIS
    time: datetime | None = None
    chains: dict[str, Hash] = field(default_factory=dict)
    latest: dict[str, Recorded[Any] | None] = field(default_factory=dict)


class _Holder(threading.local):
    tip: _Tip | None = None
    touched: defaultdict[tuple[Scope, str], defaultdict[str | None, set[str]]]
    """The ids that this transaction has saved or removed, by scope and kind, and then by parent."""


class _Folded(NamedTuple):
    """A stream's state after one event. That event's hash vouches for all before it."""

    state: Any
    position: int
    hash: Hash


class EventLog:
    def __init__(self, database: SqlDatabase[Any], recorder: Recorder, limits: Limits) -> None:
        self._database = database
        self._recorder = recorder
        self._limits = limits
        self._at = recorder.position_column
        self._tip = _Tip()
        self._holder = _Holder()
        self._folded: LRUCache[tuple[object, str], _Folded] = LRUCache(FOLDED_STREAMS)

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._holder.tip:
            yield
            return
        with self._database.writing():
            try:
                self._holder.touched = defaultdict(lambda: defaultdict(set))
                self._holder.tip = self._tip = self._present_tip()
                yield
            finally:
                self._holder.tip = None

    def _present_tip(self) -> _Tip:
        rows = self._database.query(
            f"SELECT {self._at}, hash, state FROM {TABLE} ORDER BY {self._at} DESC LIMIT 1"
        )
        for position, hash, state in rows:
            is_known = (position, hash) == (self._tip.position, self._tip.hash)
            if is_known and len(self._tip.latest) < REMEMBERED_STREAMS:
                return self._tip
            with suppress(Unreadable):  # one damaged event must not stop every later write
                return _Tip(position, hash, decode(state, position).time)
            return _Tip(position, hash)
        return _Tip()

    def head(self) -> int:
        tip = self._holder.tip
        return tip.position if tip else self._recorder.max_notification_id() or 0

    def time_at(self, position: int) -> datetime | None:
        return next((one.time for one in self._events(f"{self._at} = ?", position)), None)

    def setbacks(self) -> list[int]:
        return sorted({one for (one,) in self._database.query(f"SELECT position FROM {SETBACKS}")})

    def hash_at(self, position: int) -> str | None:
        rows = self._database.query(f"SELECT hash FROM {TABLE} WHERE {self._at} = ?", position)
        return str(rows[0][0]) if rows else None

    def after(self, position: int, limit: int) -> list[Recorded[Any]]:
        notifications = self._recorder.select_notifications(position + 1, limit)
        return [decode(one.state, one.id) for one in notifications]

    def rows(self, organization: str | None, after: int, until: int, limit: int) -> list[EventRow]:
        own = [] if organization is None else [organization]
        rows = self._database.query(
            f"""SELECT * FROM {TABLE} WHERE {"organization = ? AND" * len(own)}
            {self._at} > ? AND {self._at} <= ? ORDER BY {self._at} LIMIT ?""",
            *own,
            after,
            until,
            limit,
        )
        return list(map(EventRow._make, rows))

    def last_row(self, organization: str, until: int) -> EventRow | None:
        rows = self._database.query(
            f"""SELECT * FROM {TABLE} WHERE organization = ? AND {self._at} <= ?
            ORDER BY {self._at} DESC LIMIT 1""",
            organization,
            until,
        )
        return next(map(EventRow._make, rows), None)

    def organizations(self) -> list[str]:
        return sorted(
            one for (one,) in self._database.query(f"SELECT DISTINCT organization FROM {TABLE}")
        )

    def streams_with(self, types: Sequence[str], after: int, until: int) -> list[tuple[Scope, str]]:
        rows = self._database.query(
            f"""SELECT DISTINCT originator_id FROM {TABLE}
            WHERE {self._at} > ? AND {self._at} <= ? AND topic IN ({places(types)})""",
            after,
            until,
            *types,
        )
        return [scope_and_stream(name) for (name,) in rows]

    def gaps(self) -> list[int]:
        rows = self._database.query(
            f"""SELECT {self._at} - 1 FROM {TABLE} AS this WHERE {self._at} > 1 AND NOT EXISTS
            (SELECT 1 FROM {TABLE} WHERE {self._at} = this.{self._at} - 1) ORDER BY 1 LIMIT 100"""
        )
        return [position for (position,) in rows]

    def stream(self, scope: Scope, stream: str, until: int) -> list[Recorded[Any]]:
        rows = self._stretch(originator(scope, stream), 0, until)
        return [decode(state, position) for position, state, _ in rows]

    def fold(self, decider: Decider[S, Any], scope: Scope, stream: str, until: int) -> S:
        name, known = originator(scope, stream), None
        state: S
        with suppress(KeyError):
            known = self._folded.get((decider.evolve, name))
        rows = self._stretch(name, known.position, until) if known else []
        # What is known may have been rolled back since, or lie beyond the position asked for.
        if known and rows and rows[0][2] == known.hash:
            state, rows = known.state, rows[1:]
        else:
            state, rows = decider.initial, self._stretch(name, 0, until)
        for position, stored, _ in rows:
            state = decider.evolve(state, decode(stored, position))
        if rows and not (known and known.position > until):
            self._folded.put((decider.evolve, name), _Folded(state, rows[-1][0], rows[-1][2]))
        return state

    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None:
        name, tip = originator(scope, stream), self._holder.tip
        statement = f"""SELECT {self._at}, state FROM {TABLE}
            WHERE originator_id = ? AND {self._at} <= ? ORDER BY {self._at} DESC LIMIT 1"""
        if tip is None or until < tip.position:
            return _first(self._database.query(statement, name, until))
        if name not in tip.latest:  # and so this transaction has not appended to it
            tip.latest[name] = _first(self._database.peek(statement, name, until))
        return tip.latest[name]

    def read_ahead(self, scope: Scope, streams: Sequence[str]) -> None:
        tip = self._holder.tip
        assert tip
        names = [name for one in streams if (name := originator(scope, one)) not in tip.latest]
        for start in range(0, len(names), _NAMED_STREAMS):
            some = names[start : start + _NAMED_STREAMS]
            rows = self._database.peek(
                f"""SELECT column1, {self._at}, state
                FROM (VALUES {", ".join(["(?)"] * len(some))}) AS wanted
                JOIN (SELECT {self._at}, state FROM {TABLE}) AS events ON events.{self._at} =
                (SELECT MAX({self._at}) FROM {TABLE} WHERE originator_id = column1)""",
                *some,
            )
            found = {name: decode(state, position) for name, position, state in rows}
            tip.latest |= dict.fromkeys(some) | found

    def between(
        self, scope: Scope, streams: Collection[str], after: int, until: int
    ) -> list[Recorded[Any]]:
        names = [originator(scope, stream) for stream in streams]
        condition = f"originator_id IN ({places(names)}) AND {self._at} > ? AND {self._at} <= ?"
        return sorted(self._events(condition, *names, after, until), key=lambda one: one.position)

    def uncommitted(self, scope: Scope, kind: str, parent: str | None) -> set[str]:
        by_parent = self._holder.touched[scope, kind]
        return set[str]().union(*by_parent.values()) if parent is None else by_parent[parent]

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> list[Recorded[Any]]:
        if (tip := self._holder.tip) is None:
            with self.writing():
                return self.append(scope, stream, events, actor, time)
        last = self.last(scope, stream, tip.position)
        version = last.version if last else 0
        hash = tip.chains.get(scope.organization) or self._end_of_chain(scope.organization)
        recorded, new_rows = [], []
        for count, event in enumerate(events, 1):
            one = Recorded(
                tip.position + count, stream, version + count, *scope, actor, time, event
            )
            state = msgspec.json.encode(one)
            self._limits.check("event_bytes", "The event", len(state))
            self._database.require_storable(state)
            recorded.append(one)
            new_rows.append(row_of(one, state, hash := chain(hash, state)))
            if isinstance(event, Saved | Removed):
                kind, _, id = stream.partition("/")
                parent = event.filing.parent if isinstance(event, Saved) else None
                self._holder.touched[scope, kind][parent].add(id)
        if recorded:
            self._database.defer(INSERT, *new_rows)
            if tip.time and time < tip.time - CLOCK_SKEW:
                self._database.defer(INSERT_SETBACK, (recorded[0].position,))
            tip.position, tip.hash, tip.time = recorded[-1].position, hash, time
            tip.chains[scope.organization] = hash
            tip.latest[new_rows[-1].originator_id] = recorded[-1]
        return recorded

    def _end_of_chain(self, organization: str) -> Hash:
        rows = self._database.peek(
            f"SELECT hash FROM {TABLE} WHERE organization = ? ORDER BY {self._at} DESC LIMIT 1",
            organization,
        )
        return str(rows[0][0]) if rows else GENESIS

    def _stretch(self, name: str, first: int, last: int) -> list[Row]:
        """The position, state and hash of a stream's events, both ends included."""
        return self._database.query(
            f"""SELECT {self._at}, state, hash FROM {TABLE}
            WHERE originator_id = ? AND {self._at} BETWEEN ? AND ? ORDER BY {self._at}""",
            name,
            first,
            last,
        )

    def _events(self, condition: str, *parameters: object) -> list[Recorded[Any]]:
        statement = f"SELECT {self._at}, state FROM {TABLE} WHERE {condition}"
        return [decode(state, at) for at, state in self._database.query(statement, *parameters)]


def _first(rows: Sequence[Row]) -> Recorded[Any] | None:
    return next((decode(state, position) for position, state in rows), None)
