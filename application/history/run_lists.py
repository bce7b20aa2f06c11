"""Listing runs, and all that changed under one."""

import datetime
from typing import Literal

from msgspec import Struct

from application.core.context import Context, PageSize, Query
from application.core.session import Reading, reading
from application.history.finding import FindRecords, matching
from application.runs.changes import changes_under
from application.runs.expiry import lapsed
from application.runs.participants import run_of
from domain.entities.card import CARD
from domain.history.period import When, period_of
from domain.identity import Id
from domain.runs.events import Ending
from domain.runs.run import Run, Usage, stream
from domain.runs.watch import Change
from domain.values import Count
from projections.sql.run_filters import RunFilter

NAMED_CHANGES = 3
MATCHED_CARDS = 2000


class ListRuns(Query, frozen=True):
    card: Id | None = None
    station: Id | None = None
    workflow: Id | None = None
    status: Literal["running"] | Ending | None = None
    after: Count | None = None
    limit: PageSize = 20
    before: Count | None = None
    """A page's `previous`, for the newer runs before it."""
    reason: Id | None = None
    agent: Id | None = None
    factory: Id | None = None
    since: When | None = None
    """With `until`, when it started or, given an ending or a reason, when it ended."""
    until: When | None = None
    words: str | None = None
    """A run's id, or words of its card's title or id."""


class RunSummary(Struct, frozen=True):
    id: str
    status: Literal["running"] | Ending
    reason: str | None
    card: str
    title: str | None
    """The card's, when the run started. None if that has been erased."""
    station: str
    workflow: str
    started_at: datetime.datetime
    selections: int
    usage: Usage
    changes: tuple[Change, ...]
    """The first few of those that superseded it."""
    omitted_changes: int
    session: str | None


class Runs(Struct, frozen=True):
    items: tuple[RunSummary, ...]
    next: int | None
    previous: int | None
    count: int
    """Of all the pages together."""


def list_runs(context: Context, request: ListRuns) -> Runs:
    """List runs, newest first, and count all that match."""
    context.services.limits.check("page_rows", "The page", request.limit)
    session = reading(context, request)
    ledger, only = session.ledger, _filter(session, request)
    if request.before:
        rows = ledger.runs(only, request.limit, above=request.before)[::-1]
    else:
        rows = ledger.runs(only, request.limit, below=request.after or session.position + 1)
    newest, oldest = (rows[0][1], rows[-1][1]) if rows else (0, 0)
    is_first = not (rows and (request.after or request.before))
    return Runs(
        items=tuple(summary_of(session, run_of(context, session, id), at) for id, at in rows),
        next=oldest if rows and ledger.runs(only, 1, below=oldest) else None,
        previous=None if is_first or not ledger.runs(only, 1, above=newest) else newest,
        count=ledger.count(only),
    )


def _filter(session: Reading, request: ListRuns) -> RunFilter:
    named = None
    if words := (request.words or "").strip():
        plain = " ".join(words.translate(dict.fromkeys(map(ord, '"():*'), " ")).lower().split())
        cards = matching(session, FindRecords(f"title:({plain}) OR id:({plain})", "card"))[0]
        named = [words, *(one.id for one in cards[:MATCHED_CARDS])]
    minds_leases = request.status in ("running", "expired") or request.reason == "lease_expired"
    return RunFilter(
        columns={
            name: getattr(request, name) for name in ("card", "factory", "workflow", "station")
        },
        status=request.status,
        reason=request.reason,
        agent=request.agent,
        period=period_of(request.since, request.until, session.time),
        named=named,
        lapsed=lapsed(session) if minds_leases else {},
    )


def summary_of(session: Reading, run: Run, started: int) -> RunSummary:
    end = run.ending(session.time)
    card = session.at(started).find(CARD, run.start.card)
    return RunSummary(
        id=run.id,
        status=run.status(session.time),
        reason=end.reason if end else None,
        card=run.start.card,
        title=card.title if card else None,
        station=run.start.station,
        workflow=run.start.workflow,
        started_at=run.started_at,
        selections=session.history.count_selections(run.id),
        usage=run.usage,
        changes=end.changes[:NAMED_CHANGES] if end else (),
        omitted_changes=len(end.changes[NAMED_CHANGES:]) + end.omitted_changes if end else 0,
        session=run.start.session,
    )


class ListChanges(Query, frozen=True):
    run: Id
    offset: Count = 0
    limit: PageSize = 100


class Changes(Struct, frozen=True):
    items: tuple[Change, ...]
    count: int


def list_changes(context: Context, request: ListChanges) -> Changes:
    """List all that superseded a run, or would, where its verdict names only the first 500."""
    context.services.limits.check("page_rows", "The page", request.limit)
    session = reading(context, request)
    found = run_of(context, session, request.run)
    changes = list(found.end.changes) if found.end else []
    if found.end and found.end.omitted_changes:
        ended = next(it for it in session.stream(stream(found.id)) if it.event == found.end)
        changes = list(dict.fromkeys([*changes, *changes_under(session.at(ended.position), found)]))
    elif not found.ending(session.time):
        changes = changes_under(session, found)
    return Changes(tuple(changes[request.offset :][: request.limit]), len(changes))
