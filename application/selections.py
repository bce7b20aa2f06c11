"""Computing a participant's pack, and recording it."""

import datetime
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from application import reranking
from application.context import Context
from application.masking import masked
from application.packing import Computed, Recipe, compute
from application.participants import OfParticipant, participant_in, run_of
from application.records import Pack, as_pack
from application.setting import Setting
from application.workspace import Writing, reading, writing
from domain import erasure, run, selection
from domain.blob import Blob, from_blob
from domain.errors import Forbidden, Invalid
from domain.identity import Id, digest, short_id
from domain.pack import weights
from domain.paths import normal
from domain.run import Run
from domain.run_events import MapPin, RunPinned
from domain.selection import HISTORY, Choice, History, Overtaken, SelectionRecorded
from domain.succession import PageWatch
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
    watches: list[Watch | PageWatch]
    pinned_before: RunPinned | None
    pins: RunPinned
    current_maps: tuple[MapPin, ...]

    @classmethod
    def compute(cls, context: Context, request: Select) -> "Draft":
        workspace, who = reading(context, request), participant_in(context, request)
        found = run_of(context, workspace, who.run)
        found.require_live(workspace.time)
        setting = Setting.of(workspace, found)
        _check(context, request, setting, found)
        current = _current(setting, found, request.refs)
        pins = run.pins(found, current, refresh=request.refresh)
        budgets = (request.budget_bytes, setting.factory.budget_bytes, weights.BUDGET_BYTES)
        budget = next(one for one in budgets if one is not None)
        paths = masked(tuple(map(normal, request.paths)))
        recipe = Recipe(who.agent, pins.maps, request.today or pins.date, paths, budget)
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
        watches = list(readable.watches(computed.choice.items))
        return cls(setting, recorded, computed, blobs, watches, found.pinned, pins, current.maps)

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
        latest, choice = history.latest.event, self.computed.choice
        if latest.choice != new.choice:  # the same block, which was chosen with other scores
            choice = from_blob(workspace.blobs, latest.choice, Choice)
        position, block = history.latest.position, self.computed.block
        pack = as_pack(latest, history.revisions, position, block, choice)
        return replace(pack, warnings=tuple(self._warnings(found)))

    def _warnings(self, found: Run) -> Iterator[str]:
        """Why a pack may be poorer than its caller expects."""
        setting, corpus, pinned = self.setting, self.computed.corpus, self.pins.maps
        if found.start.held_out:
            yield "The card is held out from the engine, so the pack has no code."
        if not setting.workflow.repositories:
            yield f"Workflow {setting.card.workflow!r} has no repository, so the pack has no code."
        for name in sorted(set(setting.workflow.repositories) - {one.repository for one in pinned}):
            yield f"Repository {name!r} is not live, or had no map of its main branch."
        for path in self.computed.choice.paths:
            if not len(corpus.within(path)):
                yield f"The path {path!r} is in no map."
        if found.reranked and self.selection.order == "model_failed":
            yield f"The model failed ({found.reranked.failure}), so this is the rule's order."


def _current(setting: Setting, found: Run, asked: Mapping[str, str]) -> RunPinned:
    """The run goes on following a ref that was asked for. A version leads nowhere further."""
    current = setting.current_pins(dict(found.refs) | dict(asked))
    followed = {name: ref for name, ref in asked.items() if MapPin(name, ref) not in current.maps}
    return replace(current, refs=tuple(sorted((dict(found.refs) | followed).items())))


def _check(context: Context, request: Select, setting: Setting, found: Run) -> None:
    is_steering = request.refresh or request.refs or request.today
    if context.caller.attempt and (is_steering or request.budget_bytes is not None):
        raise Forbidden("An attempt cannot set `refresh`, `refs`, `today` or `budget_bytes`.")
    setting.require_attached(request.refs)
    if found.pinned and not request.refresh:
        read = {*found.refs, *((pin.repository, pin.version) for pin in found.pinned.maps)}
        if not read.issuperset(request.refs.items()):
            raise Invalid("The run has pinned its maps. To read other `refs`, ask to `refresh`.")


def _is_lost(workspace: Writing, history: History) -> bool:
    kept = [history.latest.event.choice, history.latest.event.framing] if history.latest else []
    return bool(workspace.last(erasure.STREAM)) and len(workspace.blobs.read(kept)) < len(kept)
