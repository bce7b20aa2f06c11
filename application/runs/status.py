"""Reading where runs stand."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct

from application.core.context import Context, PageSize, Query
from application.core.session import Reading, reading
from application.maps.refs import current_maps
from application.runs.changes import changes_under
from application.runs.disclosure import as_seen
from application.runs.participants import run_of
from domain.entities.card import CARD
from domain.identity import Id
from domain.runs import verdict
from domain.runs.events import Ending, MapPin, Seat
from domain.runs.run import Run, Usage
from domain.runs.watch import Change
from domain.values import Count

ROWS_PER_QUERY = 200


class RunState(Struct, frozen=True):
    id: str
    status: Literal["running"] | Ending
    reason: str | None
    card: str
    station: str
    workflow: str
    started_at: datetime.datetime
    lease_expires_at: datetime.datetime | None
    out_of_date: bool
    """Whether a checkpoint would find, or has found, it superseded."""
    changes: tuple[Change, ...]
    omitted_changes: int
    """Those too many to name, and those that the caller may not see."""
    missing: tuple[str, ...]
    maps: tuple[MapPin, ...]
    newer_maps: tuple[MapPin, ...]
    date: datetime.date | None
    usage: Usage
    participants: tuple[Seat, ...]
    held_out: bool
    position: int
    session: str | None = None
    """The editor's session that it is a run of."""
    follows: str | None = None
    """That session's run before this one."""


def state_of(session: Reading, run: Run, changes: Sequence[Change] | None = None) -> RunState:
    """Pass the `changes` under a live run if they have been read already."""
    end = run.ending(session.time)
    if changes is None:
        changes = () if end else changes_under(session, run)
    standing = verdict.of_run(run, changes, session.time)
    goes_on = standing.is_current and not end
    return RunState(
        id=run.id,
        status=run.status(session.time),
        reason=end.reason if end else None,
        card=run.start.card,
        station=run.start.station,
        workflow=run.start.workflow,
        started_at=run.started_at,
        lease_expires_at=run.lease.expires_at if run.lease else None,
        out_of_date=standing.is_out_of_date,
        changes=standing.changes,
        omitted_changes=standing.omitted_changes,
        missing=end.missing if end else (),
        maps=run.pinned.maps if run.pinned else (),
        newer_maps=_newer_maps(session, run) if goes_on else run.newer_maps,
        date=run.pinned.date if run.pinned else None,
        usage=run.usage,
        participants=run.start.participants,
        held_out=run.start.held_out,
        position=session.position,
        session=run.start.session,
        follows=run.start.follows,
    )


def _newer_maps(session: Reading, run: Run) -> tuple[MapPin, ...]:
    """The newer maps that are recorded, and those that the run's next selection would record."""
    if run.pinned is None:
        return ()
    current = current_maps(session, (pin.repository for pin in run.pinned.maps), dict(run.refs))
    new = (pin for pin in current if pin not in run.pinned.maps)
    return tuple(dict.fromkeys((*run.newer_maps, *new)))


class GetRun(Query, frozen=True):
    run: Id


def get_run(context: Context, request: GetRun) -> RunState:
    """Read a run, and whether it is out of date, without making a checkpoint."""
    session = reading(context, request)
    found = run_of(context, session, request.run)
    return as_seen(context, session, found, state_of(session, found))


class ListRuns(Query, frozen=True):
    card: Id | None = None
    station: Id | None = None
    workflow: Id | None = None
    status: Literal["running"] | Ending | None = None
    after: Count | None = None
    limit: PageSize = 20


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


class Runs(Struct, frozen=True):
    items: tuple[RunSummary, ...]
    next: int | None


def list_runs(context: Context, request: ListRuns) -> Runs:
    """List runs, newest first."""
    context.services.limits.check("page_rows", "The page", request.limit)
    session = reading(context, request)
    found = list(islice(_matching(context, session, request), request.limit + 1))
    page = found[: request.limit]
    items = tuple(_summary(session, run, position) for run, position in page)
    return Runs(items, page[-1][1] if len(found) > len(page) else None)


def _matching(context: Context, session: Reading, request: ListRuns) -> Iterator[tuple[Run, int]]:
    """Each run with the position of its start."""
    columns = {"card": request.card, "station": request.station, "workflow": request.workflow}
    # A lease runs out with no event, so an expired run may be on record as either.
    on_record = request.status and {
        request.status,
        "running" if request.status == "expired" else request.status,
    }
    history, before = session.history, request.after or session.position + 1
    while rows := history.runs(columns, ROWS_PER_QUERY, before - 1, on_record):
        for id, position in rows:
            found = run_of(context, session, id)
            if request.status in (None, found.status(session.time)):
                yield found, position
        before = rows[-1][1]


def _summary(session: Reading, run: Run, started: int) -> RunSummary:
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
    )
