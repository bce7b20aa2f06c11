"""Every run, the entries that its events have made, and their totals for each day.

A report reads the totals, so it costs the same however many runs there are. As of an earlier
position, it takes off the entries that came later.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from domain.history import ledger
from domain.history.ledger import Account, Book, Entry
from domain.identity import short_id
from domain.log.envelope import Event, Recorded, Scope
from domain.runs.events import RunEnded, RunStarted
from projections.sql.database import Row, places
from projections.sql.model import FOREVER, IN_SCOPE, SCOPE, Queries, SqlModel

RUNS = "satchel_ledger_runs"
ENTRIES = "satchel_ledger_entries"
TOTALS = "satchel_ledger_totals"

_FIGURE = """factory TEXT, workflow TEXT, station TEXT,
    day TEXT, book TEXT, agent TEXT, model TEXT, measure TEXT, amount BIGINT"""
_NAMED_RUNS = 500
_MOST = 2**56
"""A total stops here, so that no absurd usage can overflow it and stall the model."""
_OPEN_TOTAL = f"""INSERT INTO {TOTALS} SELECT {"?, " * 12}0, 0
    WHERE NOT EXISTS (SELECT 1 FROM {TOTALS} WHERE key = ?)"""
_ADD_TO_TOTAL = f"""UPDATE {TOTALS}
    SET amount = CASE WHEN amount + ? > {_MOST} THEN {_MOST} ELSE amount + ? END,
    newest = CASE WHEN newest < ? THEN ? ELSE newest END WHERE key = ?"""
_EPOCH = datetime.fromtimestamp(0, UTC)


class _Open(NamedTuple):
    place: tuple[str, str, str]
    """The run's factory, workflow and station."""
    account: Account
    position: int


class Ledger(SqlModel):
    name = "ledger"
    format = 1
    tables = MappingProxyType(
        {
            RUNS: """id TEXT, card TEXT, factory TEXT, workflow TEXT, station TEXT, sort TEXT,
                leased BIGINT, started BIGINT, ending TEXT, reason TEXT, ended BIGINT, until BIGINT,
                account TEXT""",
            ENTRIES: f"run TEXT, {_FIGURE}",
            TOTALS: f"key TEXT, {_FIGURE}, newest BIGINT",
        }
    )
    indexes = (
        (RUNS, "id"),
        (RUNS, f"{SCOPE}, position"),
        (RUNS, f"{SCOPE}, card, position"),
        (RUNS, f"{SCOPE}, started"),
        (RUNS, f"{SCOPE}, ended"),
        (RUNS, f"{SCOPE}, until"),
        (RUNS, "leased, until"),
        (ENTRIES, "run"),
        (ENTRIES, f"{SCOPE}, position"),
        (TOTALS, "key"),
        (TOTALS, f"{SCOPE}, book, day"),
    )

    def consume(self, page: Sequence[Recorded[Event]]) -> None:
        """Each account is read and written once for a page, and each total likewise."""
        self._open = self._accounts({run for one in page if (run := ledger.run_of(one))})
        self._changed: set[tuple[Scope, str]] = set()
        self._added = Counter[tuple[str, ...]]()
        self._first: dict[tuple[str, ...], int] = {}
        self._newest = Counter[tuple[str, ...]]()
        """Where the latest run that adds to each total started. A page of runs begins there."""
        super().consume(page)
        for scope, run in self._changed:
            account = msgspec.json.encode(self._open[scope, run].account, order="deterministic")
            statement = f"UPDATE {RUNS} SET account = ? WHERE {IN_SCOPE} AND id = ?"
            self.database.defer(statement, (account.decode(), *scope, run))
        for what, amount in self._added.items():
            key, amount = short_id(*what, length=20), min(amount, _MOST)
            self.database.defer(_OPEN_TOTAL, (*what[:2], self._first[what], key, *what[2:], key))
            self.database.defer(_ADD_TO_TOTAL, (amount, amount, *[self._newest[what]] * 2, key))

    def apply(self, recorded: Recorded[Event]) -> None:
        event, key = recorded.event, (recorded.scope, ledger.run_of(recorded) or "")
        if isinstance(event, RunStarted):
            self._start(recorded, event)
        if key not in self._open:
            return
        if isinstance(event, RunEnded):
            ended = micros(event.expired_at or recorded.time)
            self.database.defer(
                f"""UPDATE {RUNS} SET ending = ?, reason = ?, ended = ?, until = ?
                WHERE {IN_SCOPE} AND id = ?""",
                (event.status, event.reason, ended, recorded.position, *recorded.scope, key[1]),
            )
        place, account, started = self._open[key]
        self._changed.add(key)
        for entry in ledger.post(account, recorded):
            self._insert(ENTRIES, recorded, key[1], *place, *entry)
            if entry.amount and entry.book != "last":
                what = *recorded.scope, *place, *entry[:-1]
                self._added[what] += entry.amount
                self._first.setdefault(what, recorded.position)
                self._newest[what] = max(self._newest[what], started)

    def _start(self, recorded: Recorded[Event], start: RunStarted) -> None:
        place = start.factory, start.workflow, start.station
        sort = "crew" if start.crew else "held_out" if start.held_out else "served"
        about = start.card, *place, sort, int(bool(start.lease_seconds)), micros(recorded.time)
        self._insert(RUNS, recorded, recorded.subject, *about, None, None, None, FOREVER, "")
        account = Account(ledger.day_of(recorded.time))
        self._open[recorded.scope, recorded.subject] = _Open(place, account, recorded.position)

    def _accounts(self, runs: Collection[str]) -> dict[tuple[Scope, str], _Open]:
        ids, found = list(runs), {}
        for start in range(0, len(ids), _NAMED_RUNS):
            some = ids[start : start + _NAMED_RUNS]
            columns = f"{SCOPE}, id, factory, workflow, station, account, position"
            statement = f"SELECT {columns} FROM {RUNS} WHERE id IN ({places(some)})"
            for row in self.database.query(statement, *some):
                account = msgspec.json.decode(row[6], type=Account)
                found[Scope(*row[:2]), row[2]] = _Open((row[3], row[4], row[5]), account, row[7])
        return found

    def leased(self, position: int) -> list[tuple[Scope, str]]:
        """The runs of every organization that have a lease, and no end on record."""
        statement = f"SELECT {SCOPE}, id FROM {RUNS} WHERE leased = 1 AND until = ? ORDER BY id"
        return [(Scope(*row[:2]), row[2]) for row in self.select(position, statement, FOREVER)]


class LedgerQueries(Queries):
    def leased(self) -> list[str]:
        """The runs that had a lease, and no end on record."""
        statement = f"""SELECT id FROM {RUNS} WHERE {IN_SCOPE}
            AND leased = 1 AND until > ? AND position <= ? ORDER BY id"""
        return [id for (id,) in self._select(statement, self.position, self.position)]

    def start_of(self, run: str) -> int:
        statement = f"SELECT position FROM {RUNS} WHERE {IN_SCOPE} AND id = ?"
        return int(self._select(statement, run)[0][0])

    def entries(self, run: str) -> list[tuple[tuple[str, str, str], Entry]]:
        """Each with the run's factory, workflow and station."""
        rows = self._select(
            f"""SELECT factory, workflow, station, {", ".join(Entry._fields)} FROM {ENTRIES}
            WHERE {IN_SCOPE} AND run = ? AND position <= ? ORDER BY position""",
            run,
            self.position,
        )
        return [((row[0], row[1], row[2]), Entry(*row[3:])) for row in rows]

    def edits(self, run: str) -> dict[str, int]:
        """Each file that it edited, and the position at which it first did."""
        statement = f"""SELECT measure, position FROM {ENTRIES}
            WHERE {IN_SCOPE} AND run = ? AND book = 'files' AND position <= ?"""
        return dict(self._select(statement, run, self.position))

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
                SELECT {groups}, amount, position FROM {TOTALS} WHERE {where}
                UNION ALL
                SELECT {groups}, -amount, position FROM {ENTRIES} WHERE {where} AND position > ?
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
        runs = self._select(
            f"""SELECT id, position, factory, sort, CASE WHEN until <= {self.position:d}
            THEN ending ELSE 'running' END FROM {RUNS} WHERE organization = ? AND workspace = ?
            AND position <= ? AND factory = COALESCE(?, factory) ORDER BY position""",
            self.position,
            factory,
        )
        statement = f"""SELECT run, {sums} FROM {ENTRIES}
            WHERE organization = ? AND workspace = ? AND position <= ? GROUP BY run"""
        figures = {run: tuple(map(int, it)) for run, *it in self._select(statement, self.position)}
        return [(*row, *figures[row[0]]) for row in runs]


def micros(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1)
