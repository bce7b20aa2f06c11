"""Showing a recorded selection again, and importing or deleting one."""

import datetime
from functools import cache, partial

from msgspec import UNSET, Struct
from rpds import HashTrieMap

from application.core.context import Context, Query, Request, Written
from application.core.session import Reading, reading, writing
from application.runs.participants import run_of
from domain.errors import Conflict, Gone, NotFound
from domain.identity import Hash, Id, short_id
from domain.log.blob import Salted, from_blob, lines_of
from domain.packs import block, earlier
from domain.packs.block import Framing
from domain.packs.candidate import Candidate
from domain.packs.earlier import Portions
from domain.runs import selection
from domain.runs.events import MapPin
from domain.runs.selection import HISTORY, Choice, Order, SelectionImported, SelectionRecorded
from domain.text.secrets import mask
from projections.sql.model import FOREVER
from projections.sql.run_history import SelectionRow


class Pack(Struct, frozen=True):
    run: str
    selection: str
    revision: int
    position: int
    hash: Hash
    block: str
    size_bytes: int
    budget_bytes: int
    omitted: dict[str, int]
    withheld: int
    date: datetime.date
    maps: tuple[MapPin, ...]
    order: Order
    items: tuple[Candidate, ...]
    confidence: float | None = None
    """The chance that its first file is a right one. None if version 0.1.0 recorded it."""
    warnings: tuple[str, ...] = ()
    """Shown to the caller who asked for the pack, and not recorded."""


def as_pack(
    event: SelectionRecorded, *, revision: int, position: int, block: str, choice: Choice
) -> Pack:
    return Pack(
        run=event.run,
        selection=event.id,
        revision=revision,
        position=position,
        hash=event.pack_hash,
        block=block,
        size_bytes=event.size_bytes,
        budget_bytes=event.budget_bytes,
        omitted=event.omitted,
        withheld=event.withheld,
        date=event.date,
        maps=event.maps,
        order=event.order,
        items=choice.items,
        confidence=None if choice.confidence is UNSET else choice.confidence,
    )


class GetSelection(Query, frozen=True):
    selection: Id


def get_selection(context: Context, request: GetSelection) -> Pack:
    """Show a recorded pack exactly as it was, from its references and without ranking."""
    session = reading(context, request)
    row, event = own_selection(session, request.selection)
    choice = from_blob(session.blobs, event.choice, Choice)
    framing = from_blob(session.blobs, event.framing, Framing)
    text = block.assemble(framing, choice.items, cache(partial(lines_of, session.blobs)))
    return as_pack(event, revision=row.revision, position=row.position, block=text, choice=choice)


def given_for_task(session: Reading, stream: str) -> Portions:
    """What a participant's last pack showed, and any that it has asked for as `more` since."""
    given: Portions = HashTrieMap()
    last = session.last(stream)
    while last:
        if isinstance(last.event, SelectionRecorded):
            choice = from_blob(session.blobs, last.event.choice, Choice)
            given = earlier.adding(given, earlier.portions_of(choice.items))
            if choice.occasion != "more":
                break
        last = session.at(last.position - 1).last(stream)
    return given


def own_selection(session: Reading, id: str) -> tuple[SelectionRow, SelectionRecorded]:
    row = undeleted(session, id)
    if isinstance(row.event, SelectionImported):
        raise Conflict(
            f"Selection {id!r} was imported. Its text is in the snapshot of run {row.event.run!r}."
        )
    return row, row.event


def undeleted(session: Reading, id: str) -> SelectionRow:
    """A selection that existed at the session's position. One deleted since then is gone too."""
    row = session.at(None).history.selection(id)
    if row is None or row.position > session.position:
        raise NotFound("selection", id)
    if row.deleted_at != FOREVER:
        raise Gone(f"Selection {id!r} was deleted at position {row.deleted_at}.")
    return row


def imported_text(session: Reading, imported: SelectionImported) -> str:
    return from_blob(session.blobs, imported.text, Salted[str]).value


class ImportSelection(Request, frozen=True):
    run: Id
    text: str
    agent: Id | None = None
    role: Id | None = None
    hash: Hash | None = None


class Imported(Struct, frozen=True):
    selection: str
    position: int


def import_selection(context: Context, request: ImportSelection) -> Imported:
    """Keep a pack that another system made. What it lacks is left empty."""
    text = mask(request.text)
    with writing(context, request) as session:
        run_of(context, session, request.run)
        id = f"sel-{short_id(request.run, session.position, length=10)}"
        imported = SelectionImported(
            id=id,
            run=request.run,
            agent=request.agent,
            role=request.role,
            pack_hash=request.hash,
            text=session.keep(text),
        )
        session.append(selection.stream_of(imported), [imported])
    return Imported(id, session.position)


class DeleteSelection(Request, frozen=True):
    selection: Id


def delete_selection(context: Context, request: DeleteSelection) -> Written:
    """Withdraw a selection's contents from every reader, and leave a tombstone in its run."""
    row = reading(context, request).history.selection(request.selection)
    if row is None:
        raise NotFound("selection", request.selection)
    stream = selection.stream_of(row.event)
    with writing(context, request) as session:
        session.append(stream, selection.delete(session.load(HISTORY, stream), request.selection))
    return Written(session.position)
