"""Computing a participant's pack, recording it, and showing it again."""

import datetime
from contextlib import suppress
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from application.context import Context, Request
from application.maps import pin_of
from application.runs import start_of
from application.workspace import Reading, reading, writing
from domain import run, selection
from domain.blob import Blobs, body_of, from_blob, to_blob
from domain.card import CARD, Card
from domain.configuration import WORKFLOW
from domain.errors import NotFound
from domain.identity import DEFAULT, Hash, Id, digest, short_id
from domain.pack import block, rule, weights
from domain.pack.block import Framing, Reader
from domain.pack.candidate import Candidate
from domain.pack.query import Query
from domain.pack.task import read_task
from domain.run import RUN, MapPin, RunPinned
from domain.selection import HISTORY, Choice, Overtaken, SelectionRecorded
from domain.system_map import Ref
from projections.corpus import IndexedCorpus
from projections.run_history import SelectionRow

ATTEMPTS = 8


class Select(Request, frozen=True):
    run: Id
    agent: Id = DEFAULT
    role: Id = "worker"
    refresh: bool = False
    """Move the run on to the newest maps."""
    refs: dict[Id, Ref] = {}
    """Refs or versions to read in place of the run's own, when it first reads or refreshes."""
    paths: tuple[str, ...] = ()
    budget_bytes: Annotated[int, Meta(ge=0, le=10**8)] | None = None
    today: datetime.date | None = None
    """The date to use for this pack alone."""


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
    items: tuple[Candidate, ...]


def select(context: Context, request: Select) -> Pack:
    """Compute a participant's pack. The same block again records nothing."""
    for _ in range(ATTEMPTS - 1):
        with suppress(Overtaken):
            return _select(context, request)
    return _select(context, request)


def _select(context: Context, request: Select) -> Pack:
    """Ranking is too slow for the writer lock, so it comes first and is checked afterwards."""
    workspace = reading(context, request)
    start = start_of(workspace, request.run)
    card = workspace.get(CARD, start.card)
    current = _current_maps(workspace, card, dict(start.refs) | request.refs)
    before = workspace.load(RUN, run.stream(request.run))
    pins = run.pins(before, current, context.services.now().date(), refresh=request.refresh)
    used = RunPinned(pins.maps, request.today or pins.date)

    budget = weights.BUDGET_BYTES if request.budget_bytes is None else request.budget_bytes
    maps = [context.services.index.map(workspace.scope, m.repository, m.version) for m in used.maps]
    corpus = IndexedCorpus(maps, workspace.blobs, context.services.index.word_vectors)
    query = Query(read_task(card.title, card.description), used.date, request.paths)
    packed = rule.pack(corpus, query, budget, corpus.lines)

    stream = selection.stream(request.run, request.agent, request.role)
    choice = Choice(packed.candidates, request.paths)
    choice_blob, framing_blob = to_blob(choice), to_blob(packed.framing)
    pack_hash = digest(packed.block.encode())
    computed = SelectionRecorded(
        id="",
        run=request.run,
        agent=request.agent,
        role=request.role,
        pack_hash=pack_hash,
        size_bytes=packed.size_bytes,
        budget_bytes=budget,
        included=packed.included,
        omitted=packed.omitted,
        withheld=packed.withheld,
        choice=choice_blob.hash,
        framing=framing_blob.hash,
        rule=weights.RULE,
        read_position=workspace.position,
        date=used.date,
        maps=used.maps,
    )
    with writing(context, request) as locked:
        now = locked.load(RUN, run.stream(request.run))
        if now.pinned not in (before.pinned, pins):
            raise Overtaken
        locked.append(run.stream(request.run), run.pin(now, pins, current))
        id = f"sel-{short_id(stream, locked.position, pack_hash, length=10)}"
        if events := selection.record(locked.load(HISTORY, stream), replace(computed, id=id)):
            locked.blobs.write([choice_blob, framing_blob, *corpus.generated(choice.items)])
            locked.append(stream, events)
        history = locked.load(HISTORY, stream)
    assert history.latest
    # The scores are today's. They can differ from a reused selection's while the block does not.
    latest = replace(computed, id=history.latest.event.id)
    return _pack(latest, history.revisions, history.latest.position, packed.block, choice)


def _current_maps(workspace: Reading, card: Card, refs: dict[str, str]) -> tuple[MapPin, ...]:
    repositories = sorted(set(workspace.get(WORKFLOW, card.workflow).repositories))
    return tuple(filter(None, (pin_of(workspace, name, refs.get(name)) for name in repositories)))


class GetSelection(Request, frozen=True):
    selection: Id


def get_selection(context: Context, request: GetSelection) -> Pack:
    """Show a recorded pack exactly as it was, from its references and without ranking."""
    workspace = reading(context, request)
    row = selection_row(workspace, request.selection)
    choice = from_blob(workspace.blobs, row.event.choice, Choice)
    framing = from_blob(workspace.blobs, row.event.framing, Framing)
    text = block.assemble(framing, choice.items, reader(workspace.blobs))
    return _pack(row.event, row.revision, row.position, text, choice)


def selection_row(workspace: Reading, id: str) -> SelectionRow:
    if row := workspace.services.history.selection(*workspace.at, id):
        return row
    raise NotFound("selection", id)


def reader(blobs: Blobs) -> Reader:
    return cache(lambda blob: body_of(blobs, blob).decode().split("\n"))


def _pack(
    event: SelectionRecorded, revision: int, position: int, text: str, choice: Choice
) -> Pack:
    return Pack(
        run=event.run,
        selection=event.id,
        revision=revision,
        position=position,
        hash=event.pack_hash,
        block=text,
        size_bytes=event.size_bytes,
        budget_bytes=event.budget_bytes,
        omitted=event.omitted,
        withheld=event.withheld,
        date=event.date,
        maps=event.maps,
        items=choice.items,
    )
