"""Computing a participant's pack, and recording it."""

import datetime
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from application.core.context import Context
from application.core.masking import masked
from application.core.session import Writing, reading, writing
from application.packs import reranking
from application.packs.compute import Computed, Recipe, compute
from application.packs.stored import Pack, as_pack
from application.runs.participants import OfParticipant, participant_in, run_of
from application.runs.run_config import RunConfig
from domain.errors import Forbidden, Invalid
from domain.identity import Id, digest, short_id
from domain.log import erasure
from domain.log.blob import Blob, from_blob
from domain.maps.version import Ref
from domain.packs import weights
from domain.runs import run, selection
from domain.runs.events import MapPin, RunPinned
from domain.runs.run import Run
from domain.runs.selection import HISTORY, Choice, History, Overtaken, SelectionRecorded
from domain.runs.succession import PageWatch
from domain.runs.watch import Watch
from domain.text.paths import normal
from domain.values import Bytes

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
        with writing(context, request) as session:
            return draft.record(context, session)

    return until_not_overtaken(attempt)


def until_not_overtaken(attempt: Callable[[], T]) -> T:
    for _ in range(ATTEMPTS - 1):
        with suppress(Overtaken):
            return attempt()
    return attempt()


@dataclass(frozen=True)
class Draft:
    """A pack not yet recorded. Ranking is too slow for the writer lock, so it comes first."""

    run_config: RunConfig
    selection: SelectionRecorded
    computed: Computed
    blobs: list[Blob]
    watches: list[Watch | PageWatch]
    pinned_before: RunPinned | None
    pins: RunPinned
    current_maps: tuple[MapPin, ...]

    @classmethod
    def compute(cls, context: Context, request: Select) -> "Draft":
        session, who = reading(context, request), participant_in(context, request)
        found = run_of(context, session, who.run)
        found.require_live(session.time)
        run_config = RunConfig.of(session, found)
        _check(context, request, run_config, found)
        current = _current(run_config, found, request.refs)
        pins = run.pins(found, current, refresh=request.refresh)
        budgets = (request.budget_bytes, run_config.factory.budget_bytes, weights.BUDGET_BYTES)
        budget = next(one for one in budgets if one is not None)
        paths = masked(tuple(map(normal, request.paths)))
        recipe = Recipe(who.agent, pins.maps, request.today or pins.date, paths, budget)
        order = reranking.order_for(run_config, found, who)
        computed = compute(run_config, recipe.ordered(order or "rule", found))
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
            read_position=session.position,
            date=recipe.today,
            maps=readable.maps,
            given=readable.given(computed.choice.items),
            whole_bytes=computed.whole_bytes(),
            order=order or "rule",
        )
        watches = list(readable.watches(computed.choice.items))
        return cls(run_config, recorded, computed, blobs, watches, found.pinned, pins, current.maps)

    def record(self, context: Context, session: Writing) -> Pack:
        found = run_of(context, session, self.selection.run)
        found.require_live(session.time)
        session.require_no_erasure_since(self.selection.read_position)
        if found.pinned not in (self.pinned_before, self.pins):
            raise Overtaken
        noted = [*run.pin(found, self.pins, self.current_maps), *run.watch(found, self.watches)]
        session.append(run.stream(found.id), noted)

        stream = selection.stream_of(self.selection)
        new = replace(self.selection, id=f"sel-{short_id(stream, session.position, length=10)}")
        history = session.load(HISTORY, stream)
        if events := selection.record(history, new, is_lost=_is_lost(session, history)):
            session.blobs.write(self.blobs)
            session.append(stream, events)
            history = session.load(HISTORY, stream)
        assert history.latest
        latest, choice = history.latest.event, self.computed.choice
        if latest.choice != new.choice:  # the same block, which was chosen with other scores
            choice = from_blob(session.blobs, latest.choice, Choice)
        position, block = history.latest.position, self.computed.block
        pack = as_pack(latest, history.revisions, position, block, choice)
        return replace(pack, warnings=tuple(self._warnings(found)))

    def _warnings(self, found: Run) -> Iterator[str]:
        """Why a pack may be poorer than its caller expects."""
        run_config, corpus, pinned = self.run_config, self.computed.corpus, self.pins.maps
        if found.start.held_out:
            yield "The card is held out from the engine, so the pack has no code."
        if not run_config.workflow.repositories:
            workflow = run_config.card.workflow
            yield f"Workflow {workflow!r} has no repository, so the pack has no code."
        for name in sorted(
            set(run_config.workflow.repositories) - {one.repository for one in pinned}
        ):
            yield f"Repository {name!r} is not live, or had no map of its main branch."
        for path in self.computed.choice.paths:
            if not len(corpus.within(path)):
                yield f"The path {path!r} is in no map."
        if found.reranked and self.selection.order == "model_failed":
            yield f"The model failed ({found.reranked.failure}), so this is the rule's order."


def _current(run_config: RunConfig, found: Run, asked: Mapping[str, str]) -> RunPinned:
    """The run goes on following a ref that was asked for. A version leads nowhere further."""
    current = run_config.current_pins(dict(found.refs) | dict(asked))
    followed = {name: ref for name, ref in asked.items() if MapPin(name, ref) not in current.maps}
    return replace(current, refs=tuple(sorted((dict(found.refs) | followed).items())))


def _check(context: Context, request: Select, run_config: RunConfig, found: Run) -> None:
    is_steering = request.refresh or request.refs or request.today
    if context.caller.attempt and (is_steering or request.budget_bytes is not None):
        raise Forbidden("An attempt cannot set `refresh`, `refs`, `today` or `budget_bytes`.")
    run_config.require_attached(request.refs)
    if found.pinned and not request.refresh:
        read = {*found.refs, *((pin.repository, pin.version) for pin in found.pinned.maps)}
        if not read.issuperset(request.refs.items()):
            raise Invalid("The run has pinned its maps. To read other `refs`, ask to `refresh`.")


def _is_lost(session: Writing, history: History) -> bool:
    kept = [history.latest.event.choice, history.latest.event.framing] if history.latest else []
    return bool(session.last(erasure.STREAM)) and len(session.blobs.read(kept)) < len(kept)
