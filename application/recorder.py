"""The flight recorder's views of one run."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from application.context import Context, PageSize, Query
from application.pack_maps import MapUse, maps_used
from application.participants import run_of
from application.records import imported_text
from application.runs import GetRun, RunState, state_of
from application.setting import Setting
from application.workspace import Reading, reading
from domain import run, selection
from domain.blob import Salted, from_blob
from domain.card import CARD
from domain.errors import Erased
from domain.identity import Hash, Id
from domain.log import Event, Recorded
from domain.pack.candidate import Candidate
from domain.run import Run
from domain.run_events import InputPrepared, Revision, Searched
from domain.selection import Choice, Order, SelectionImported, SelectionRecorded
from domain.values import Count
from projections.run_history import SelectionRow
from projections.sql_model import FOREVER

LISTED_SELECTIONS = 50
LISTED_INPUTS = 200
INPUTS_NOTE = (
    "These are inputs as they were prepared. They are no proof of what a provider received."
)


class SelectionSummary(Struct, frozen=True):
    """An imported selection has null for whatever its own system did not say."""

    id: str
    agent: str | None
    role: str | None
    hash: Hash | None
    imported: bool
    deleted: bool
    position: int
    time: datetime
    revision: int | None = None
    previous: str | None = None
    size_bytes: int | None = None
    included: dict[str, int] | None = None
    omitted: dict[str, int] | None = None
    order: Order | None = None


class PreparedInput(Struct, frozen=True):
    agent: str
    role: str
    model: str
    purpose: str
    step: int
    request_hash: Hash
    size_bytes: int
    estimated_tokens: int
    instruction_version: str | None
    station_fingerprint: Hash
    requirements_hash: Hash
    revisions: tuple[Revision, ...]
    selection: str | None
    decision: str | None
    omitted_revisions: int
    omitted_notes: int
    link: Literal["linked", "unavailable", "unknown"]
    position: int
    time: datetime


class ContextUsage(Struct, frozen=True):
    selections: tuple[SelectionSummary, ...]
    older: int
    inputs: tuple[PreparedInput, ...]
    older_inputs: int
    inputs_note: str = INPUTS_NOTE


def get_context_usage(context: Context, request: GetRun) -> ContextUsage:
    """List a run's latest selections and prepared inputs, and count the older ones."""
    workspace = reading(context, request)
    run_of(context, workspace, request.run)
    rows = context.services.history.selections(*workspace.at, request.run)
    inputs = _inputs(workspace, request.run, rows)[::-1]
    return ContextUsage(
        selections=tuple(_summary(workspace, row) for row in rows[:LISTED_SELECTIONS]),
        older=len(rows[LISTED_SELECTIONS:]),
        inputs=tuple(inputs[:LISTED_INPUTS]),
        older_inputs=len(inputs[LISTED_INPUTS:]),
    )


class Shown(Struct, frozen=True):
    selection: SelectionSummary
    candidates: tuple[Candidate, ...] = ()
    text: str | None = None
    """The pack of an imported selection."""
    erased: bool = False
    maps: tuple[MapUse, ...] | None = None
    """What it read of each repository of its workflow. None if that cannot be told."""


class Snapshot(Struct, frozen=True):
    run: RunState
    participants: tuple[Shown, ...]
    """Each participant's latest selection, and every imported one."""
    context_usage: ContextUsage
    start_position: int
    title: str | None
    """Its card's, when the run started. None if that has been erased."""


def get_snapshot(context: Context, request: GetRun) -> Snapshot:
    """Export a run with each participant's candidates."""
    workspace, history = reading(context, request), context.services.history
    found = run_of(context, workspace, request.run)
    [(_, start_position)] = history.runs(*workspace.at, {"id": found.id}, 1)
    card = Reading(context, request.workspace, start_position).find(CARD, found.start.card)
    latest: dict[object, SelectionRow] = {}
    for row in history.selections(workspace.scope, context.services.log.head(), request.run):
        if row.position <= workspace.position:
            is_own = isinstance(row.event, SelectionRecorded)
            latest.setdefault(selection.stream_of(row.event) if is_own else row.event.id, row)
    return Snapshot(
        run=state_of(workspace, found),
        participants=tuple(
            _shown(context, workspace, found, row) for row in reversed(latest.values())
        ),
        context_usage=get_context_usage(context, request),
        start_position=start_position,
        title=card.title if card else None,
    )


def _shown(context: Context, workspace: Reading, found: Run, row: SelectionRow) -> Shown:
    summary = _summary(workspace, row)
    if row.deleted_at != FOREVER:
        return Shown(summary)
    try:
        if isinstance(row.event, SelectionImported):
            return Shown(summary, text=imported_text(workspace, row.event))
        candidates = from_blob(workspace.blobs, row.event.choice, Choice).candidates
    except Erased:
        return Shown(summary, erased=True)
    then, maps = Reading(context, workspace.scope.workspace, row.event.read_position), None
    with suppress(Erased):
        maps = maps_used(Setting.of(then, found), row.event)
    return Shown(summary, candidates, maps=maps)


def _summary(workspace: Reading, row: SelectionRow) -> SelectionSummary:
    event, deleted = row.event, row.deleted_at <= workspace.position
    who = event.id, event.agent, event.role, event.pack_hash
    if isinstance(event, SelectionImported):
        return SelectionSummary(*who, True, deleted, row.position, row.time)
    return SelectionSummary(
        *(*who, False, deleted, row.position, row.time, row.revision, row.previous),
        *(event.size_bytes, event.included, event.omitted, event.order),
    )


def _inputs(workspace: Reading, id: str, rows: Sequence[SelectionRow]) -> list[PreparedInput]:
    deleted = {row.event.id for row in rows if row.deleted_at <= workspace.position}
    events = workspace.services.log.stream(workspace.scope, run.stream(id), workspace.position)
    return [prepared_input(one, deleted) for one in events if isinstance(one.event, InputPrepared)]


def prepared_input(recorded: Recorded[InputPrepared], deleted: set[str]) -> PreparedInput:
    id = recorded.event.selection
    return PreparedInput(
        **asdict(recorded.event),
        link="unknown" if id is None else "unavailable" if id in deleted else "linked",
        position=recorded.position,
        time=recorded.time,
    )


class GetTimeline(Query, frozen=True):
    run: Id
    after: Count = 0
    limit: PageSize = 200


class Step(Struct, frozen=True):
    position: int
    time: datetime
    actor: str
    type: str
    data: dict[str, Any]


class Timeline(Struct, frozen=True):
    items: tuple[Step, ...]
    next: int | None


def get_timeline(context: Context, request: GetTimeline) -> Timeline:
    """List all that happened in a run, in order."""
    context.services.limits.check("page_rows", "The page", request.limit)
    workspace = reading(context, request)
    run_of(context, workspace, request.run)
    rows = context.services.history.selections(*workspace.at, request.run)
    streams = {run.stream(request.run), *(selection.stream_of(row.event) for row in rows)}
    events = context.services.log.between(
        workspace.scope, streams, request.after, workspace.position
    )
    page = events[: request.limit]
    steps = tuple(_step(workspace, one) for one in page)
    return Timeline(steps, page[-1].position if len(events) > len(page) else None)


def _step(workspace: Reading, recorded: Recorded[Event]) -> Step:
    data = msgspec.to_builtins(event := recorded.event)
    if isinstance(event, Searched):
        data["query"] = None
        with suppress(Erased):
            data["query"] = from_blob(workspace.blobs, event.query, Salted[str]).value
    return Step(recorded.position, recorded.time, recorded.actor, data.pop("type"), data)
