"""Freeing the room of old candidate lists and file bodies."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

from application.audit.erasure_steps import Erasure, Plan, Step, carry_out
from application.core import log_walk
from application.core.context import Context, Request
from application.core.session import Reading, reading
from domain.errors import Erased, Invalid
from domain.identity import Hash
from domain.log.blob import from_blob
from domain.log.envelope import Recorded
from domain.maps.version import MapRecorded
from domain.runs.events import RunPinned, Searched
from domain.runs.selection import Choice, SelectionRecorded


class EraseBefore(Request, frozen=True):
    before: date
    dry_run: bool = False


def erase_before(context: Context, request: EraseBefore) -> Erasure:
    """Free the packs and map versions that nothing has used since a date. The events stay."""
    session = reading(context, request)
    if request.before > session.time.date():
        raise Invalid(f"`before` is {request.before}, which has yet to come.")
    plan = _Retention(session, datetime.combine(request.before, time.min, UTC))
    return carry_out(context, request, plan, dry_run=request.dry_run)


class _Retention(Plan):
    """Frees the oldest first, and each blob with its last user, so what is left is whole."""

    def __init__(self, session: Reading, cutoff: datetime) -> None:
        super().__init__(session)
        self._cutoff = cutoff
        self._used = log_walk.MapTrees(session.blobs)
        self.kept = self._used.blobs
        self._current: dict[str, tuple[Hash, ...]] = {}
        """The versions that each ref is at, and that each run has pinned."""
        self._old: list[tuple[Hash, ...]] = []
        """A version alone, or a list of candidates and, if it has one, its framing."""
        self._versions: set[Hash] = set()

    def read(self, after: int, until: int) -> None:
        session = self.session
        for recorded in session.all_events(after=after, until=until):
            self._note(recorded, is_recent=after > 0 or recorded.time >= self._cutoff)
        if not after:
            for stream, versions in self._current.items():
                self._keep(versions if stream.startswith("map/") else ())
            self._add_steps()

    def _note(self, recorded: Recorded[Any], *, is_recent: bool) -> None:
        if is_recent:  # a ref that moves, or a run that stirs, was using these until then
            self._keep(self._current.get(recorded.stream, ()))
        match event := recorded.event:
            case MapRecorded():
                self._current[recorded.stream] = (event.version,)
                self._versions.add(event.version)
                self._old.append((event.version,))
            case RunPinned():
                self._current[recorded.stream] = tuple(pin.version for pin in event.maps)
            case SelectionRecorded() if is_recent:
                self.kept.update((event.choice, event.framing, *self._shown(event.choice)))
                self._keep(pin.version for pin in event.maps)
            case SelectionRecorded():
                self._old.append((event.choice, event.framing))
            case Searched() if is_recent:
                self.kept.update((event.choice, *self._shown(event.choice)))
            case Searched():
                self._old.append((event.choice,))
            case _:
                self.kept.update(log_walk.blobs_named(event))
        if is_recent:
            self._keep(self._current.get(recorded.stream, ()))

    def _add_steps(self) -> None:
        trees, later = log_walk.MapTrees(self.session.blobs), set[Hash]()
        for first, *rest in reversed(self._old):
            if first not in self._versions:
                trees.blobs.update((first, *rest, *self._shown(first)))
            else:
                trees.walk(first)
            self.steps.appendleft(Step(free=trees.blobs - later))
            later.update(trees.blobs)
            trees.blobs.clear()

    def _keep(self, versions: Iterable[Hash]) -> None:
        for version in versions:
            self._used.walk(version)

    def _shown(self, choice: Hash) -> list[Hash]:
        with suppress(Erased):
            items = from_blob(self.session.blobs, choice, Choice).items
            return [item.blob for item in items if item.blob]
        return []
