"""What one run was given and what happened in it: its context usage, and its snapshot."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from application.core.context import Context
from application.core.session import Reading, reading
from application.history.pack_maps import MapUse, maps_used
from application.packs.stored import imported_text
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from application.runs.status import GetRun, RunState, state_of
from domain.entities.card import CARD
from domain.errors import Erased
from domain.identity import Hash
from domain.log.blob import from_blob
from domain.log.envelope import Recorded
from domain.packs.candidate import Candidate
from domain.runs import run, selection
from domain.runs.events import InputPrepared, Revision
from domain.runs.run import Run
from domain.runs.selection import Choice, Order, SelectionImported, SelectionRecorded
from projections.sql.model import FOREVER
from projections.sql.run_history import SelectionRow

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
    session = reading(context, request)
    run_of(context, session, request.run)
    rows = session.history.selections(request.run)
    inputs = _inputs(session, request.run, rows)[::-1]
    return ContextUsage(
        selections=tuple(_summary(session, row) for row in rows[:LISTED_SELECTIONS]),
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
    session = reading(context, request)
    found = run_of(context, session, request.run)
    start_position = session.ledger.start_of(found.id)
    card = session.at(start_position).find(CARD, found.start.card)
    latest: dict[object, SelectionRow] = {}
    for row in session.at(None).history.selections(request.run):
        if row.position <= session.position:
            is_own = isinstance(row.event, SelectionRecorded)
            latest.setdefault(selection.stream_of(row.event) if is_own else row.event.id, row)
    return Snapshot(
        run=state_of(session, found),
        participants=tuple(_shown(session, found, row) for row in reversed(latest.values())),
        context_usage=get_context_usage(context, request),
        start_position=start_position,
        title=card.title if card else None,
    )


def _shown(session: Reading, found: Run, row: SelectionRow) -> Shown:
    summary = _summary(session, row)
    if row.deleted_at != FOREVER:
        return Shown(selection=summary)
    try:
        if isinstance(row.event, SelectionImported):
            return Shown(selection=summary, text=imported_text(session, row.event))
        candidates = from_blob(session.blobs, row.event.choice, Choice).candidates
    except Erased:
        return Shown(selection=summary, erased=True)
    then, maps = session.at(row.event.read_position), None
    with suppress(Erased):
        maps = maps_used(RunConfig.of(then, found), row.event)
    return Shown(selection=summary, candidates=candidates, maps=maps)


def _summary(session: Reading, row: SelectionRow) -> SelectionSummary:
    event = row.event
    summary = SelectionSummary(
        id=event.id,
        agent=event.agent,
        role=event.role,
        hash=event.pack_hash,
        imported=isinstance(event, SelectionImported),
        deleted=row.deleted_at <= session.position,
        position=row.position,
        time=row.time,
    )
    if isinstance(event, SelectionImported):
        return summary
    return replace(
        summary,
        revision=row.revision,
        previous=row.previous,
        size_bytes=event.size_bytes,
        included=event.included,
        omitted=event.omitted,
        order=event.order,
    )


def _inputs(session: Reading, id: str, rows: Sequence[SelectionRow]) -> list[PreparedInput]:
    deleted = {row.event.id for row in rows if row.deleted_at <= session.position}
    events = session.stream(run.stream(id))
    return [prepared_input(one, deleted) for one in events if isinstance(one.event, InputPrepared)]


def prepared_input(recorded: Recorded[InputPrepared], deleted: set[str]) -> PreparedInput:
    id = recorded.event.selection
    return PreparedInput(
        **asdict(recorded.event),
        link="unknown" if id is None else "unavailable" if id in deleted else "linked",
        position=recorded.position,
        time=recorded.time,
    )
