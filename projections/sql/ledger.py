"""Every run, the entries that its events have made, and their totals for each day.

A report reads the totals, so it costs the same however many runs there are. As of an earlier
position, it takes off the entries that came later.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from domain.history import ledger
from domain.history.ledger import Account, Book, Entry
from domain.history.period import ALWAYS, Period
from domain.identity import short_id
from domain.log.envelope import Event, Recorded, Scope
from domain.runs.events import RunEnded, RunStarted
from projections.sql.database import Row, places
from projections.sql.model import FOREVER, IN_SCOPE, SCOPE, Queries, SqlModel

_RUNS = "satchel_ledger_runs"
_ENTRIES = "satchel_ledger_entries"
_TOTALS = "satchel_ledger_totals"

_FIGURE = """factory TEXT, workflow TEXT, station TEXT,
    day TEXT, book TEXT, agent TEXT, model TEXT, measure TEXT, amount BIGINT"""
_NAMED_RUNS = 500
_MOST = 2**56
"""A total stops here, so that no absurd usage can overflow it and stall the model."""
_OPEN_TOTAL = f"""INSERT INTO {_TOTALS} SELECT {"?, " * 12}0
    WHERE NOT EXISTS (SELECT 1 FROM {_TOTALS} WHERE key = ?)"""
_ADD_TO_TOTAL = f"""UPDATE {_TOTALS}
    SET amount = CASE WHEN amount + ? > {_MOST} THEN {_MOST} ELSE amount + ? END WHERE key = ?"""
_EPOCH = datetime.fromtimestamp(0, UTC)


class _Open(NamedTuple):
    place: tuple[str, str, str]
    """The run's factory, workflow and station."""
    account: Account


class Ledger(SqlModel):
    name = "ledger"
    format = 1
    tables = MappingProxyType(
        {
            _RUNS: """id TEXT, card TEXT, factory TEXT, workflow TEXT, station TEXT, sort TEXT,
                leased BIGINT, started BIGINT, ending TEXT, reason TEXT, ended BIGINT, until BIGINT,
                account TEXT""",
            _ENTRIES: f"run TEXT, {_FIGURE}",
            _TOTALS: f"key TEXT, {_FIGURE}",
        }
    )
    indexes = (
        (_RUNS, "id"),
        (_RUNS, f"{SCOPE}, position"),
        (_RUNS, f"{SCOPE}, card, position"),
        (_RUNS, f"{SCOPE}, started"),
        (_RUNS, f"{SCOPE}, ended"),
        (_RUNS, "leased, until"),
        (_ENTRIES, "run"),
        (_ENTRIES, f"{SCOPE}, position"),
        (_TOTALS, "key"),
        (_TOTALS, f"{SCOPE}, book, day"),
    )

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        """Each account is read and written once for a page, and each total likewise."""
        self._open = self._accounts({run for one in page if (run := ledger.run_of(one))})
        self._changed: set[tuple[Scope, str]] = set()
        self._added = Counter[tuple[str, ...]]()
        self._first: dict[tuple[str, ...], int] = {}
        super().consume(page)
        for scope, run in self._changed:
            account = msgspec.json.encode(self._open[scope, run].account, order="deterministic")
            statement = f"UPDATE {_RUNS} SET account = ? WHERE {IN_SCOPE} AND id = ?"
            self.database.defer(statement, (account.decode(), *scope, run))
        for what, amount in self._added.items():
            key, amount = short_id(*what, length=20), min(amount, _MOST)
            self.database.defer(_OPEN_TOTAL, (*what[:2], self._first[what], key, *what[2:], key))
            self.database.defer(_ADD_TO_TOTAL, (amount, amount, key))

    def apply(self, recorded: Recorded[Event]) -> None:
        event, key = recorded.event, (recorded.scope, ledger.run_of(recorded) or "")
        if isinstance(event, RunStarted):
            self._start(recorded, event)
        if key not in self._open:
            return
        if isinstance(event, RunEnded):
            ended = _micros(event.expired_at or recorded.time)
            self.database.defer(
                f"""UPDATE {_RUNS} SET ending = ?, reason = ?, ended = ?, until = ?
                WHERE {IN_SCOPE} AND id = ?""",
                (event.status, event.reason, ended, recorded.position, *recorded.scope, key[1]),
            )
        place, account = self._open[key]
        self._changed.add(key)
        for entry in ledger.post(account, recorded):
            self._insert(_ENTRIES, recorded, key[1], *place, *entry)
            if entry.amount and entry.book != "last":
                what = *recorded.scope, *place, *entry[:-1]
                self._added[what] += entry.amount
                self._first.setdefault(what, recorded.position)

    def _start(self, recorded: Recorded[Event], start: RunStarted) -> None:
        place = start.factory, start.workflow, start.station
        sort = "crew" if start.crew else "held_out" if start.held_out else "served"
        about = start.card, *place, sort, int(bool(start.lease_seconds)), _micros(recorded.time)
        self._insert(_RUNS, recorded, recorded.subject, *about, None, None, None, FOREVER, "")
        account = Account(ledger.day_of(recorded.time))
        self._open[recorded.scope, recorded.subject] = _Open(place, account)

    def _accounts(self, runs: Collection[str]) -> dict[tuple[Scope, str], _Open]:
        ids, found = list(runs), {}
        for start in range(0, len(ids), _NAMED_RUNS):
            some = ids[start : start + _NAMED_RUNS]
            columns = f"{SCOPE}, id, factory, workflow, station, account"
            statement = f"SELECT {columns} FROM {_RUNS} WHERE id IN ({places(some)})"
            for row in self.database.query(statement, *some):
                account = msgspec.json.decode(row[6], type=Account)
                found[Scope(*row[:2]), row[2]] = _Open((row[3], row[4], row[5]), account)
        return found

    def leased(self, position: int) -> list[tuple[Scope, str]]:
        """The runs of every organization that have a lease, and no end on record."""
        statement = f"SELECT {SCOPE}, id FROM {_RUNS} WHERE leased = 1 AND until = ? ORDER BY id"
        return [(Scope(*row[:2]), row[2]) for row in self.select(position, statement, FOREVER)]


class RunFilter(NamedTuple):
    columns: Mapping[str, str | None] = MappingProxyType({})
    """The `card`, `factory`, `workflow` or `station` that a run must have."""
    status: str | None = None
    reason: str | None = None
    agent: str | None = None
    period: Period = ALWAYS
    """In which it started or, given an ending or a reason, ended."""
    named: Sequence[str] | None = None
    """It must be one of these, or be of one of these cards."""
    lapsed: Mapping[str, datetime] = MappingProxyType({})
    """The runs whose leases have run out with no end on record, and when."""


class LedgerQueries(Queries):
    def runs(
        self, only: RunFilter, limit: int, *, below: int = FOREVER, above: int = 0
    ) -> list[Row]:
        """The id and position of each, the newest first or, given `above`, the oldest."""
        where, values = self._where(only)
        return self._select(
            f"""SELECT id, position FROM {_RUNS} AS this {where} AND position < ? AND position > ?
            ORDER BY position {"ASC" if above else "DESC"} LIMIT ?""",
            *values,
            below,
            above,
            limit,
        )

    def count(self, only: RunFilter) -> int:
        where, values = self._where(only)
        return int(self._select(f"SELECT COUNT(*) FROM {_RUNS} AS this {where}", *values)[0][0])

    def leased(self) -> list[str]:
        """The runs that had a lease, and no end on record."""
        statement = f"""SELECT id FROM {_RUNS} WHERE {IN_SCOPE}
            AND leased = 1 AND until > ? AND position <= ? ORDER BY id"""
        return [id for (id,) in self._select(statement, self.position, self.position)]

    def start_of(self, run: str) -> int:
        statement = f"SELECT position FROM {_RUNS} WHERE {IN_SCOPE} AND id = ?"
        return int(self._select(statement, run)[0][0])

    def entries(self, run: str) -> list[tuple[tuple[str, str, str], Entry]]:
        """Each with the run's factory, workflow and station."""
        rows = self._select(
            f"""SELECT factory, workflow, station, {", ".join(Entry._fields)} FROM {_ENTRIES}
            WHERE {IN_SCOPE} AND run = ? AND position <= ? ORDER BY position""",
            run,
            self.position,
        )
        return [((row[0], row[1], row[2]), Entry(*row[3:])) for row in rows]

    def totals(
        self,
        books: Sequence[Book],
        by: Sequence[str],
        days: tuple[str, str],
        columns: Mapping[str, str | None],
    ) -> list[Row]:
        """The values of `by`, a measure, its sum, and the first position that added to it."""
        given = {f"{name} = ?": value for name, value in columns.items() if value}
        clauses = f"book IN ({places(books)})", "day >= ?", "day <= ?", *given
        where = " AND ".join(("organization = ?", "workspace = ?", *clauses))
        values, groups = (*books, *days, *given.values()), ", ".join([*by, "measure"])
        return self._select(
            f"""SELECT {groups}, SUM(amount), MIN(position) FROM (
                SELECT {groups}, amount, position FROM {_TOTALS} WHERE {where}
                UNION ALL
                SELECT {groups}, -amount, position FROM {_ENTRIES} WHERE {where} AND position > ?
            ) AS figures GROUP BY {groups} HAVING SUM(amount) <> 0""",
            *values,
            *self.scope,
            *values,
            self.position,
        )

    def trials(self, factory: str | None) -> list[Row]:
        """Each run's id, position, factory, sort and ending, then its packs, bytes and tokens."""
        sums = ", ".join(
            f"SUM(CASE WHEN book = '{book}' AND measure IN ({names}) THEN amount ELSE 0 END)"
            for book, names in (
                ("amounts", "'packs'"),
                ("last", "'sent_bytes'"),
                ("last", "'whole_bytes'"),
                ("amounts", "'input_tokens', 'output_tokens'"),
            )
        )
        where, values = self._where(RunFilter({"factory": factory}))
        runs = self._select(
            f"""SELECT id, position, factory, sort, CASE WHEN until <= {self.position:d}
            THEN ending ELSE 'running' END FROM {_RUNS} AS this {where} ORDER BY position""",
            *values,
        )
        statement = f"""SELECT run, {sums} FROM {_ENTRIES}
            WHERE organization = ? AND workspace = ? AND position <= ? GROUP BY run"""
        figures = {run: tuple(map(int, it)) for run, *it in self._select(statement, self.position)}
        return [(*row, *figures[row[0]]) for row in runs]

    def _where(self, only: RunFilter) -> tuple[str, list[Any]]:
        clauses: dict[str, Sequence[object]] = {"position <= ?": [self.position]}
        clauses |= {f"{name} = ?": [value] for name, value in only.columns.items() if value}
        if only.agent:
            seat = f"""EXISTS (SELECT 1 FROM {_ENTRIES} AS seat WHERE run = this.id AND {IN_SCOPE}
                AND book = 'runs_of_agent' AND agent = ? AND seat.position <= ?)"""
            clauses[seat] = [*self.scope, only.agent, self.position]
        if only.named is not None:
            names = [*only.named] or [""]
            clauses[f"(id IN ({places(names)}) OR card IN ({places(names)}))"] = names * 2
        clauses |= self._standing(only)
        where = " AND ".join(["organization = ?", "workspace = ?", *clauses])
        return f"WHERE {where}", list(chain(*clauses.values()))

    def _standing(self, only: RunFilter) -> dict[str, Sequence[object]]:
        times = list(map(_micros, only.period))
        if not only.reason and only.status in (None, "running"):
            clauses: dict[str, Sequence[object]] = {}
            if only.period != ALWAYS:
                clauses["started >= ? AND started <= ?"] = times
            if only.status:
                lapsed = [*only.lapsed] or [""]
                clauses[f"until > ? AND id NOT IN ({places(lapsed)})"] = [self.position, *lapsed]
            return clauses
        given = {"ending = ?": only.status, "reason = ?": only.reason}
        wanted: dict[str, object] = {clause: value for clause, value in given.items() if value}
        if only.period != ALWAYS:
            wanted |= dict(zip(("ended >= ?", "ended <= ?"), times, strict=True))
        ended, values = " AND ".join([*wanted, "until <= ?"]), [*wanted.values(), self.position]
        is_expiry = only.status in (None, "expired") and only.reason in (None, "lease_expired")
        if lapsed := [id for id, at in only.lapsed.items() if is_expiry and only.period.holds(at)]:
            return {f"(({ended}) OR id IN ({places(lapsed)}))": [*values, *lapsed]}
        return {ended: values}


def _micros(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1)
