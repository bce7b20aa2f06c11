"""Reading where runs stand."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from application.changes import changes_under
from application.context import Context, PageSize, Query
from application.map_refs import current_maps
from application.participants import run_of
from application.workspace import Reading, reading
from domain.card import CARD
from domain.identity import Id
from domain.run import Run, Usage, named
from domain.run_events import Ending, MapPin, Seat
from domain.values import Count
from domain.watch import Change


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
    return state_of(workspace, run_of(context, workspace, request.run))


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
    """None once the card is gone."""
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
    workspace, history = reading(context, request), context.services.history
    newest = min(workspace.position, (request.after or workspace.position + 1) - 1)
    columns = {"card": request.card, "station": request.station, "workflow": request.workflow}
    # A lease runs out with no event, so an expired run may be on record as either.
    endings = request.status and {
        request.status,
        "running" if request.status == "expired" else request.status,
    }
    rows = history.runs(*workspace.at, columns, request.limit + 1, newest, endings)
    summaries = []
    for id, _ in rows[: request.limit]:
        found = run_of(context, workspace, id)
        end, card = found.ending(workspace.time), workspace.find(CARD, found.start.card)
        if request.status not in (None, end.status if end else "running"):
            continue
        summaries.append(
            RunSummary(
                id=id,
                status=end.status if end else "running",
                reason=end.reason if end else None,
                card=found.start.card,
                title=card.title if card else None,
                station=found.start.station,
                workflow=found.start.workflow,
                started_at=found.started_at,
                selections=history.count_selections(*workspace.at, id),
            )
        )
    return Runs(tuple(summaries), rows[-2][1] if len(rows) > request.limit else None)
