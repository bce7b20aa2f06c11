"""Freeing the room of old candidate lists and file bodies."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

from application import inventory
from application.context import Context, Request
from application.erasing import Erasure, clear_traces, free_blobs
from application.workspace import Reading, reading, writing
from domain.blob import from_blob
from domain.errors import Erased, Invalid
from domain.identity import Hash
from domain.log import Recorded
from domain.run_events import RunPinned, Searched
from domain.selection import Choice, SelectionRecorded
from domain.system_map import MapRecorded


class EraseBefore(Request, frozen=True):
    before: date
    dry_run: bool = False


def erase_before(context: Context, request: EraseBefore) -> Erasure:
    """Free the packs and map versions that nothing has used since a date. The events stay."""
    earlier = reading(context, request)
    if request.before > earlier.time.date():
        raise Invalid(f"`before` is {request.before}, which has yet to come.")
    uses = _Uses(earlier, datetime.combine(request.before, time.min, UTC))
    uses.extend(0, earlier.position)
    with writing(context.aside(), request) as workspace:
        uses.extend(earlier.position, workspace.position)
        freed = free_blobs(workspace, uses.unused(), dry_run=request.dry_run)
    clear_traces(workspace)
    return Erasure(freed, (), workspace.position)


class _Uses:
    def __init__(self, workspace: Reading, cutoff: datetime) -> None:
        self._workspace = workspace
        self._cutoff = cutoff
        self._old, self._kept = (inventory.MapTrees(workspace.blobs) for _ in range(2))
        self._current: dict[str, tuple[Hash, ...]] = {}
        """The versions that each ref is at, and that each run has pinned."""

    def extend(self, after: int, until: int) -> None:
        workspace = self._workspace
        for recorded in inventory.events_in(workspace.services, workspace.scope, after, until):
            self._note(recorded)
        for stream, versions in self._current.items():
            if stream.startswith("map/"):
                self._keep(versions)

    def unused(self) -> set[Hash]:
        return self._old.blobs - self._kept.blobs

    def _note(self, recorded: Recorded[Any]) -> None:
        is_recent = recorded.time >= self._cutoff
        if is_recent:  # a ref that moves, or a run that stirs, was using these until then
            self._keep(self._current.get(recorded.stream, ()))
        side = self._kept if is_recent else self._old
        match event := recorded.event:
            case MapRecorded():
                self._current[recorded.stream] = (event.version,)
                side.walk(event.version)
            case RunPinned():
                self._current[recorded.stream] = tuple(pin.version for pin in event.maps)
            case SelectionRecorded():
                side.blobs.update((event.choice, event.framing, *self._shown(event.choice)))
                self._keep(tuple(pin.version for pin in event.maps if is_recent))
            case Searched():
                side.blobs.update((event.choice, *self._shown(event.choice)))
            case _:
                self._kept.blobs.update(inventory.blobs_named(event))

    def _keep(self, versions: tuple[Hash, ...]) -> None:
        for version in versions:
            self._kept.walk(version)

    def _shown(self, choice: Hash) -> list[Hash]:
        with suppress(Erased):
            items = from_blob(self._workspace.blobs, choice, Choice).items
            return [item.blob for item in items if item.blob]
        return []
