"""Computing a recorded selection again, and explaining how two differ."""

from contextlib import suppress
from typing import Literal

from msgspec import Struct

from application.core.context import Context, Query
from application.core.session import Reading, reading
from application.history.pack_changes import changes_between, likely_causes
from application.packs.compute import PackInputs, compute, model_choice
from application.packs.stored import own_selection
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.errors import Erased
from domain.identity import Hash, Id, digest
from domain.log import erasure
from domain.log.blob import from_blob
from domain.packs import weights
from domain.packs.comparison import Items, compare
from domain.packs.seed_paths import Trail, trail
from domain.runs.run import Run
from domain.runs.selection import Choice, SelectionRecorded
from domain.runs.watch import Change
from domain.values import Count

LISTED_EVENTS = 200

_Cause = Literal["erased_content", "newer_rule", "unexplained"]
_INPUTS = ("agent", "role", "maps", "date", "budget_bytes", "order", "rule")


class Replay(Query, frozen=True):
    selection: Id


class Replayed(Struct, frozen=True):
    selection: str
    identical: bool
    recorded_hash: Hash
    replayed_hash: Hash | None
    """None if what it was computed from is no longer there."""
    causes: tuple[_Cause, ...]
    items: Items | None


def replay(context: Context, request: Replay) -> Replayed:
    """Compute a selection again, with its participant's rights at the time. No model is called."""
    session = reading(context, request)
    event = own_selection(session, request.selection)[1]
    then, hash, items = session.at(event.read_position), None, None
    with suppress(Erased):
        choice, inputs = recorded_inputs(context, then, event)
        draft = compute(inputs)
        hash, items = digest(draft.block.encode()), compare(choice.items, draft.items)
    is_identical = hash == event.pack_hash
    return Replayed(
        selection=event.id,
        identical=is_identical,
        recorded_hash=event.pack_hash,
        replayed_hash=hash,
        causes=() if is_identical else _causes(session.at(None), event),
        items=None if is_identical else items,
    )


def _causes(now: Reading, event: SelectionRecorded) -> tuple[_Cause, ...]:
    causes: list[_Cause] = []
    if (erased := now.last(erasure.STREAM)) and erased.position > event.read_position:
        causes.append("erased_content")
    if event.rule != weights.RULE:
        causes.append("newer_rule")
    return tuple(causes) or ("unexplained",)


class SelectionMap(Struct, frozen=True):
    trail: Trail
    identical: bool
    """Whether the pack came out the same. If not, the seeds may have been others at the time."""


def get_selection_map(context: Context, request: Replay) -> SelectionMap:
    """Find a selection's seeds again, and the edges that lead from them to its items."""
    event = own_selection(reading(context, request), request.selection)[1]
    then = Reading(context, request.workspace, event.read_position)
    choice, inputs = recorded_inputs(context, then, event)
    is_identical = digest(compute(inputs).block.encode()) == event.pack_hash
    return SelectionMap(trail(inputs.corpus, inputs.query, choice.items), is_identical)


def recorded_inputs(
    context: Context, then: Reading, event: SelectionRecorded
) -> tuple[Choice, PackInputs]:
    """What a selection chose, and what it was computed from."""
    choice, found = from_blob(then.blobs, event.choice, Choice), run_of(context, then, event.run)
    return choice, PackInputs(
        config=RunConfig.of(then, found),
        run=found,
        agent=event.agent,
        role=event.role,
        maps=event.maps,
        today=event.date,
        paths=choice.paths,
        changes=choice.changes or (),
        budget_bytes=event.budget_bytes,
        order=event.order,
        model_choice=model_choice(found, event.order),
        occasion=choice.occasion or "task",
        has_notes=bool(choice.has_notes),
        turn=choice.turn or None,
    )


class Diff(Query, frozen=True):
    selection: Id
    other: Id
    offset: Count = 0
    """Where `events` starts."""


class Differences(Struct, frozen=True):
    before: str
    after: str
    identical: bool
    items: Items
    inputs: tuple[str, ...]
    """What the two were asked for differently."""
    events: tuple[Change, ...]
    """What happened between them to anything that either read."""
    more_events: bool
    event_count: int
    causes: tuple[Change, ...]
    """Those of all the events that touched the task, or something that the packs differ in."""


def diff(context: Context, request: Diff) -> Differences:
    """Say which items came, went, moved or changed between two selections, and what caused it."""
    session = reading(context, request)
    named = (own_selection(session, id) for id in (request.selection, request.other))
    before, after = (event for _, event in sorted(named, key=lambda one: one[0].position))
    old, new = (from_blob(session.blobs, one.choice, Choice) for one in (before, after))
    runs = [run_of(context, session, one.run) for one in (before, after)]
    earlier, later = map(_asked, (before, after), (old, new), runs)
    events = tuple(changes_between(context, session, before, after))
    items = compare(old.items, new.items)
    return Differences(
        before=before.id,
        after=after.id,
        identical=before.pack_hash == after.pack_hash,
        items=items,
        inputs=tuple(name for name in earlier if earlier[name] != later[name]),
        events=events[request.offset :][:LISTED_EVENTS],
        more_events=len(events) > request.offset + LISTED_EVENTS,
        event_count=len(events),
        causes=likely_causes(events, items, (*old.items, *new.items))[:LISTED_EVENTS],
    )


def _asked(event: SelectionRecorded, choice: Choice, run: Run) -> dict[str, object]:
    """What a pack depends on besides the state of its workspace."""
    return {name: getattr(event, name) for name in _INPUTS} | {
        "paths": choice.paths,
        "changes": choice.changes,
        "turn": choice.turn,
        "occasion": choice.occasion,
        "card": run.start.card,
        "station": run.start.station,
        "model_choice": model_choice(run, event.order),
    }
