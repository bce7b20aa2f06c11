"""Computing a recorded selection again, and explaining how two differ."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Literal

from msgspec import Struct

from application import inventory
from application.context import Context, Query
from application.packing import Computed, Recipe, compute
from application.participants import run_of
from application.records import own_selection
from application.setting import Setting
from application.workspace import Reading, reading
from domain import erasure
from domain.blob import from_blob
from domain.comparison import Items, compare
from domain.errors import Erased
from domain.identity import Hash, Id, digest
from domain.log import Recorded
from domain.pack import weights
from domain.pack.trail import Trail, trail
from domain.selection import Choice, SelectionRecorded
from domain.system_map import MapRecorded
from domain.watch import Change, Watch, judge

LISTED_EVENTS = 200

_ALWAYS_READ = ("pull_request", "production_issue", "revert", "incident", "node", "product_link")
_INPUTS = ("agent", "role", "maps", "date", "budget_bytes", "order", "rule")


class Replay(Query, frozen=True):
    selection: Id


class Replayed(Struct, frozen=True):
    selection: str
    identical: bool
    recorded_hash: Hash
    replayed_hash: Hash | None
    """None if what it was computed from is no longer there."""
    causes: tuple[Literal["erased_content", "newer_rule", "unexplained"], ...]
    items: Items | None


def replay(context: Context, request: Replay) -> Replayed:
    """Compute a selection again, with its participant's rights at the time. No model is called."""
    workspace = reading(context, request)
    event = own_selection(workspace, request.selection)[1]
    then, hash, items = Reading(context, request.workspace, event.read_position), None, None
    with suppress(Erased):
        choice, made = _computed_again(context, then, event)
        hash, items = digest(made.block.encode()), compare(choice.items, made.choice.items)
    if hash == event.pack_hash:
        return Replayed(event.id, True, hash, hash, (), None)
    erased = Reading(context, request.workspace).last(erasure.STREAM)
    causes: list[Any] = ["erased_content"] * bool(erased and erased.position > then.position)
    causes += ["newer_rule"] * (event.rule != weights.RULE)
    return Replayed(event.id, False, event.pack_hash, hash, tuple(causes or ["unexplained"]), items)


class SelectionMap(Struct, frozen=True):
    trail: Trail
    identical: bool
    """Whether the pack came out the same. If not, the seeds may have been others at the time."""


def get_selection_map(context: Context, request: Replay) -> SelectionMap:
    """Find a selection's seeds again, and the edges that lead from them to its items."""
    event = own_selection(reading(context, request), request.selection)[1]
    then = Reading(context, request.workspace, event.read_position)
    choice, made = _computed_again(context, then, event)
    is_identical = digest(made.block.encode()) == event.pack_hash
    return SelectionMap(trail(made.corpus, made.query, choice.items), is_identical)


def _computed_again(
    context: Context, then: Reading, event: SelectionRecorded
) -> tuple[Choice, Computed]:
    """What was chosen, and what the same recipe gives today."""
    choice, found = from_blob(then.blobs, event.choice, Choice), run_of(context, then, event.run)
    recipe = Recipe(event.agent, event.maps, event.date, choice.paths, event.budget_bytes)
    return choice, compute(Setting.of(then, found), recipe.ordered(event.order, found))


class Diff(Query, frozen=True):
    selection: Id
    other: Id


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


def diff(context: Context, request: Diff) -> Differences:
    """Say which items came, went, moved or changed between two selections, and what caused it."""
    workspace = reading(context, request)
    named = (own_selection(workspace, id) for id in (request.selection, request.other))
    before, after = (event for _, event in sorted(named, key=lambda one: one[0].position))
    old, new = (from_blob(workspace.blobs, one.choice, Choice) for one in (before, after))
    inputs = [name for name in _INPUTS if getattr(before, name) != getattr(after, name)]
    cards = {run_of(context, workspace, one.run).start.card for one in (before, after)}
    inputs += ["paths"] * (old.paths != new.paths) + ["card"] * (len(cards) > 1)
    events = tuple(islice(_causes(context, workspace, (before, after)), LISTED_EVENTS + 1))
    return Differences(
        *(before.id, after.id, before.pack_hash == after.pack_hash, compare(old.items, new.items)),
        *(tuple(inputs), events[:LISTED_EVENTS], len(events) > LISTED_EVENTS),
    )


def _causes(
    context: Context, workspace: Reading, pair: Sequence[SelectionRecorded]
) -> Iterator[Change]:
    runs = [run_of(context, workspace, one.run) for one in pair]
    watches = [Watch(w.stream, 0, w.fields) for run in runs for w in run.watches]
    watches = [watch for watch in watches if not watch.stream.startswith("memory_scope/")]
    collections: set[str] = set()
    for one, run in zip(pair, runs, strict=True):
        with suppress(Erased):
            setting = Setting.of(
                Reading(context, workspace.scope.workspace, one.read_position), run
            )
            collections.update(setting.collections(one.agent))
            watches.append(Watch(f"work_order/{setting.card.work_order}", 0))
    moved = set(pair[1].maps) - set(pair[0].maps)
    versions = {(pin.repository, pin.version) for pin in moved}

    def is_read(recorded: Recorded[Any]) -> bool:
        kind, event = recorded.stream.partition("/")[0], recorded.event
        if isinstance(event, MapRecorded):
            return (event.repository, event.version) in versions
        if kind == "source":
            return not hasattr(event, "filing") or event.filing.parent in collections
        return kind in (*_ALWAYS_READ, erasure.STREAM)

    span = sorted(one.read_position for one in pair)
    for recorded in inventory.events_in(context.services, workspace.scope, *span):
        watching = [Watch(recorded.stream, 0)] if is_read(recorded) else watches
        yield from judge(watching, [recorded], run="")
