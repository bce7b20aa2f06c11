"""Computing a participant's pack, and recording it."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from application import reranking
from application.context import Context
from application.map_refs import current_maps
from application.masking import masked
from application.packing import Computed, Recipe, compute
from application.participants import OfParticipant, participant_in, run_of
from application.setting import Setting
from application.workspace import Writing, reading, writing
from domain import erasure, run, selection
from domain.blob import Blob
from domain.identity import Hash, Id, digest, short_id
from domain.pack import weights
from domain.pack.candidate import Candidate
from domain.run_events import MapPin, RunPinned
from domain.selection import HISTORY, Choice, History, Order, Overtaken, SelectionRecorded
from domain.system_map import Ref
from domain.values import Bytes
from domain.watch import Watch

T = TypeVar("T")

ATTEMPTS = 8


class Select(OfParticipant, frozen=True):
    refresh: bool = False
    """Move the run on to the newest maps."""
    refs: dict[Id, Ref] = {}
    """Refs or versions to read in place of the run's own, when it first reads or refreshes."""
    paths: tuple[str, ...] = ()
    budget_bytes: Bytes | None = None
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
    order: Order
    items: tuple[Candidate, ...]


def select(context: Context, request: Select) -> Pack:
    """Compute a participant's pack. The same block again records nothing."""

    def attempt() -> Pack:
        draft = Draft.compute(context, request)
        with writing(context, request) as workspace:
            return draft.record(context, workspace)

    return until_not_overtaken(attempt)


def until_not_overtaken(attempt: Callable[[], T]) -> T:
    for _ in range(ATTEMPTS - 1):
        with suppress(Overtaken):
            return attempt()
    return attempt()


@dataclass(frozen=True)
class Draft:
    """A pack not yet recorded. Ranking is too slow for the writer lock, so it comes first."""

    setting: Setting
    selection: SelectionRecorded
    computed: Computed
    blobs: list[Blob]
    watches: list[Watch]
    pinned_before: RunPinned | None
    pins: RunPinned
    current_maps: tuple[MapPin, ...]

    @classmethod
    def compute(cls, context: Context, request: Select) -> "Draft":
        workspace, who = reading(context, request), participant_in(context, request)
        found = run_of(context, workspace, who.run)
        found.require_live(workspace.time)
        setting = Setting.of(workspace, found)
        refs = dict(found.start.refs) | request.refs
        current = current_maps(workspace, setting.workflow.repositories, refs)
        pins = run.pins(found, current, workspace.time.date(), refresh=request.refresh)
        budgets = (request.budget_bytes, setting.factory.budget_bytes, weights.BUDGET_BYTES)
        budget = next(one for one in budgets if one is not None)
        recipe = Recipe(
            who.agent, pins.maps, request.today or pins.date, masked(request.paths), budget
        )
        order = reranking.order_for(setting, found, who)
        computed = compute(setting, recipe.ordered(order or "rule", found))
        if order is None and len(reranking.offered(computed)) > 1:
            reranking.rerank(context, request, who, computed)
            return cls.compute(context, request)

        packed, readable, blobs = computed.packed, computed.readable, computed.blobs()
        recorded = SelectionRecorded(
            id="",
            **who._asdict(),
            pack_hash=digest(packed.block.encode()),
            size_bytes=packed.size_bytes,
            budget_bytes=budget,
            included=packed.included,
            omitted=packed.omitted,
            withheld=packed.withheld,
            choice=blobs[0].hash,
            framing=blobs[1].hash,
            rule=weights.RULE,
            read_position=workspace.position,
            date=recipe.today,
            maps=readable.maps,
            given=readable.given(computed.choice.items),
            whole_bytes=computed.whole_bytes(),
            order=order or "rule",
        )
        watches = list(readable.watches(packed.candidates))
        return cls(setting, recorded, computed, blobs, watches, found.pinned, pins, current)

    def record(self, context: Context, workspace: Writing) -> Pack:
        found = run_of(context, workspace, self.selection.run)
        found.require_live(workspace.time)
        workspace.require_no_erasure_since(self.selection.read_position)
        if found.pinned not in (self.pinned_before, self.pins):
            raise Overtaken
        noted = [*run.pin(found, self.pins, self.current_maps), *run.watch(found, self.watches)]
        workspace.append(run.stream(found.id), noted)

        stream = selection.stream_of(self.selection)
        new = replace(self.selection, id=f"sel-{short_id(stream, workspace.position, length=10)}")
        history = workspace.load(HISTORY, stream)
        if events := selection.record(history, new, is_lost=_is_lost(workspace, history)):
            workspace.blobs.write(self.blobs)
            workspace.append(stream, events)
            history = workspace.load(HISTORY, stream)
        assert history.latest
        # These scores are today's. A reused selection's can differ, though its block does not.
        latest, computed = replace(new, id=history.latest.event.id), self.computed
        return as_pack(
            latest, history.revisions, history.latest.position, computed.block, computed.choice
        )


def _is_lost(workspace: Writing, history: History) -> bool:
    kept = [history.latest.event.choice, history.latest.event.framing] if history.latest else []
    return bool(workspace.last(erasure.STREAM)) and len(workspace.blobs.read(kept)) < len(kept)


def as_pack(
    event: SelectionRecorded, revision: int, position: int, block: str, choice: Choice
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
    )
