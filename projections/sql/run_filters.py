"""Listing and counting the ledger's runs, at a cost that does not grow with their number.

Whole days are counted from the totals, and only the hours at either end from the runs themselves.
A `+` before a column keeps either database from choosing that column's index.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

from domain.history.ledger import book_of_runs, day_of, measures_of_runs
from domain.history.period import ALWAYS, Period
from projections.sql.database import Row, places
from projections.sql.ledger import ENTRIES, RUNS, TOTALS, LedgerQueries, micros
from projections.sql.model import FOREVER, IN_SCOPE

Clauses = dict[str, Sequence[object]]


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

    @property
    def is_totalled(self) -> bool:
        """Whether the totals of the days know which runs match."""
        return self.named is None and not self.columns.get("card") and self.status != "running"

    @property
    def lapsed_matches(self) -> list[str]:
        is_expiry = (self.status, self.reason) in _EXPIRIES
        return [id for id, at in self.lapsed.items() if is_expiry and self.period.holds(at)]


_EXPIRIES = ("expired", None), (None, "lease_expired"), ("expired", "lease_expired")


class RunQueries(LedgerQueries):
    def runs(
        self, only: RunFilter, limit: int, *, below: int = FOREVER, above: int = 0
    ) -> list[Row]:
        """The id and position of each, the newest first or, given `above`, the oldest."""
        if only.is_totalled and not only.lapsed_matches:
            where, values = _joined(_totalled(only))
            [(newest,)] = self._select(f"SELECT MAX(newest) FROM {TOTALS} {where}", *values)
            below = min(below, (newest or 0) + 1)
        # The running and the named are few, and are sorted. Others are read until the page is full.
        position = "+position" if only.status == "running" or only.named else "position"
        bounds = {f"{position} < ? AND {position} > ?": [min(below, self.position + 1), above]}
        where, values = _joined({**self._clauses(only, sign="+"), **bounds})
        order = f"ORDER BY {position} {'ASC' if above else 'DESC'} LIMIT ?"
        return self._select(f"SELECT id, position FROM {RUNS} this {where} {order}", *values, limit)

    def count(self, only: RunFilter) -> int:
        if not (only.is_totalled and (days := only.period.whole_days())):
            return self._count(self._clauses(only))
        hours = [self._clauses(only._replace(period=one)) for one in only.period.without(days)]
        only = only._replace(period=days)
        where, values = _joined(_totalled(only))
        [(totalled,)] = self._select(
            f"""SELECT COALESCE(SUM(amount), 0) FROM (SELECT amount FROM {TOTALS} {where}
            UNION ALL SELECT -amount FROM {ENTRIES} {where} AND position > ?) AS figures""",
            *values,
            *self.scope,
            *values,
            self.position,
        )
        if lapsed := only.lapsed_matches:
            totalled += self._count(self._clauses(only) | {f"id IN ({places(lapsed)})": lapsed})
        return int(totalled) + sum(map(self._count, hours))

    def _count(self, clauses: Clauses) -> int:
        where, values = _joined(clauses | {"+position <= ?": [self.position]})
        return int(self._select(f"SELECT COUNT(*) FROM {RUNS} this {where}", *values)[0][0])

    def _clauses(self, only: RunFilter, sign: str = "") -> Clauses:
        clauses = _equal(only.columns)
        if only.agent:
            seat = f"""(SELECT position FROM {ENTRIES} WHERE {IN_SCOPE} AND run = this.id
                AND book = 'runs_of_agent' AND agent = ? AND measure = 'runs') <= ?"""
            clauses[seat] = [*self.scope, only.agent, self.position]
        if only.named is not None:
            names = [*only.named] or [""]
            among = f"""position IN (
                SELECT position FROM {RUNS} WHERE {IN_SCOPE} AND id IN ({places(names)}) UNION
                SELECT position FROM {RUNS} {_joined({})[0]} AND card IN ({places(names)}))"""
            clauses[among] = [*self.scope, *names] * 2
        if only.status == "running":
            lapsed = [*only.lapsed] or [""]
            clauses[f"until > ? AND id NOT IN ({places(lapsed)})"] = [self.position, *lapsed]
        if not only.reason and only.status in (None, "running"):
            return clauses | _during(f"{sign}started", only.period)
        ended = _equal({"ending": only.status, "reason": only.reason})
        ended |= _during(f"{sign}ended", only.period) | {"+until <= ?": [self.position]}
        if lapsed := only.lapsed_matches:
            either = f"(({' AND '.join(ended)}) OR id IN ({places(lapsed)}))"
            ended = {either: [*chain(*ended.values()), *lapsed]}
        return clauses | ended


def _totalled(only: RunFilter) -> Clauses:
    book = book_of_runs(by_agent=bool(only.agent), by_model=False)
    measures = measures_of_runs(only.status, only.reason)
    return _equal({**only.columns, "book": book, "agent": only.agent}) | {
        "day >= ? AND day <= ?": list(map(day_of, only.period)),
        f"measure IN ({places(measures)})": measures,
    }


def _equal(columns: Mapping[str, str | None]) -> Clauses:
    return {f"{name} = ?": [value] for name, value in columns.items() if value}


def _during(column: str, period: Period) -> Clauses:
    between = f"{column} >= ? AND {column} <= ?"
    return {} if period == ALWAYS else {between: list(map(micros, period))}


def _joined(clauses: Clauses) -> tuple[str, list[Any]]:
    where = " AND ".join(["organization = ?", "workspace = ?", *clauses])
    return f"WHERE {where}", list(chain(*clauses.values()))
