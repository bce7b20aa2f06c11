"""Reading where runs stand."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from typing import Literal

from msgspec import Struct

from application.changes import changes_under
from application.context import Context, PageSize, Query
from application.disclosure import as_seen
from application.map_refs import current_maps
from application.participants import run_of
from application.workspace import Reading, reading
from domain.card import CARD
from domain.identity import Id
from domain.run import Run, Usage, named
from domain.run_events import Ending, MapPin, Seat
from domain.values import Count
from domain.watch import Change

ROWS_PER_QUERY = 200


class RunState(Struct, frozen=True):
    id: str
    status: Literal["running"] | Ending
    reason: str | None
    card: str
    station: str
    workflow: str
    started_at: datetime
    lease_expires_at: datetime | None
    out_of_date: bool
    """Whether a checkpoint would find, or has found, it superseded."""
    changes: tuple[Change, ...]
    omitted_changes: int
    """Those too many to name, and those that the caller may not see."""
    missing: tuple[str, ...]
    maps: tuple[MapPin, ...]
    newer_maps: tuple[MapPin, ...]
    date: date | None
    usage: Usage
    participants: tuple[Seat, ...]
    held_out: bool
    position: int


def state_of(workspace: Reading, run: Run) -> RunState:
    end = run.ending(workspace.time)
    changes, omitted = (
        (end.changes, end.omitted_changes) if end else named(changes_under(workspace, run))
    )
    return RunState(
        id=run.id,
        status=end.status if end else "running",
        reason=end.reason if end else None,
        card=run.start.card,
        station=run.start.station,
        workflow=run.start.workflow,
        started_at=run.started_at,
        lease_expires_at=run.lease.expires_at if run.lease else None,
        out_of_date=bool(changes),
        changes=changes,
        omitted_changes=omitted,
        missing=end.missing if end else (),
        maps=run.pinned.maps if run.pinned else (),
        newer_maps=run.newer_maps if end or changes else _newer_maps(workspace, run),
        date=run.pinned.date if run.pinned else None,
        usage=run.usage,
        participants=run.start.participants,
        held_out=run.start.held_out,
        position=workspace.position,
    )


def _newer_maps(workspace: Reading, run: Run) -> tuple[MapPin, ...]:
    """Those on record, and those that its next selection would note."""
    if run.pinned is None:
        return ()
    current = current_maps(workspace, (pin.repository for pin in run.pinned.maps), dict(run.refs))
    new = (pin for pin in current if pin not in run.pinned.maps)
    return tuple(dict.fromkeys((*run.newer_maps, *new)))


class GetRun(Query, frozen=True):
    run: Id


def get_run(context: Context, request: GetRun) -> RunState:
    """Read a run, and whether it is out of date, without making a checkpoint."""
    workspace = reading(context, request)
    found = run_of(context, workspace, request.run)
    return as_seen(context, workspace, found, state_of(workspace, found))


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
    started_at: datetime
    selections: int


class Runs(Struct, frozen=True):
    items: tuple[RunSummary, ...]
    next: int | None


def list_runs(context: Context, request: ListRuns) -> Runs:
    """List runs, newest first."""
    context.services.limits.check("page_rows", "The page", request.limit)
    workspace = reading(context, request)
    found = list(islice(_matching(context, workspace, request), request.limit + 1))
    page = found[: request.limit]
    items = tuple(_summary(context, workspace, run, position) for run, position in page)
    return Runs(items, page[-1][1] if len(found) > len(page) else None)


def _matching(context: Context, workspace: Reading, request: ListRuns) -> Iterator[tuple[Run, int]]:
    """Each run with the position of its start."""
    columns = {"card": request.card, "station": request.station, "workflow": request.workflow}
    # A lease runs out with no event, so an expired run may be on record as either.
    on_record = request.status and {
        request.status,
        "running" if request.status == "expired" else request.status,
    }
    history, before = context.services.history, request.after or workspace.position + 1
    while rows := history.runs(*workspace.at, columns, ROWS_PER_QUERY, before - 1, on_record):
        for id, position in rows:
            found = run_of(context, workspace, id)
            end = found.ending(workspace.time)
            if request.status in (None, end.status if end else "running"):
                yield found, position
        before = rows[-1][1]


def _summary(context: Context, workspace: Reading, run: Run, started: int) -> RunSummary:
    end = run.ending(workspace.time)
    card = Reading(context, workspace.scope.workspace, started).find(CARD, run.start.card)
    return RunSummary(
        id=run.id,
        status=end.status if end else "running",
        reason=end.reason if end else None,
        card=run.start.card,
        title=card.title if card else None,
        station=run.start.station,
        workflow=run.start.workflow,
        started_at=run.started_at,
        selections=context.services.history.count_selections(*workspace.at, run.id),
    )
