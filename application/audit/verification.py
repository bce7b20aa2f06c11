"""Finding out whether anybody has touched the record."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Annotated

from msgspec import Struct

from application.core import log_walk
from application.core.context import Context, Services
from application.core.ports import BlobStore
from domain.errors import Forbidden, NotFound, Unavailable
from domain.events import decode
from domain.history import conversation
from domain.identity import Hash, digest, matching
from domain.log import chain
from domain.log.envelope import Event, Recorded, Scope
from domain.log.erasure import BlobsErased, BlobsFreed, BlobsRewritten
from domain.maps.version import MapRecorded
from domain.values import Value
from projections.sql.model import FOREVER

LISTED_FAULTS = 100
_EMPTY, _ABSENT = "empty", "absent"
"""What a blob can hold besides a body, which is known by its hash."""

Head = Annotated[
    str, matching("[0-9]{1,15}:[0-9a-f]{64}", "a position, a colon and the hash there")
]


class Verify(Value, frozen=True):
    head: Head | None = None
    """One that an earlier check gave, and that was kept elsewhere."""


class Fault(Struct, frozen=True):
    position: int | None
    """The event that is wrong or, for a blob, the first that leads to it."""
    blob: Hash | None
    problem: str


class Verified(Struct, frozen=True):
    organization: str
    intact: bool
    events: int
    blobs: int
    head: str | None
    faults: tuple[Fault, ...]
    """At most the first hundred."""


def verify(context: Context, request: Verify) -> Verified:
    """Check the organization's chain of events and every blob, and give its head to keep."""
    require_whole_organization(context)
    check = _Check(context.services, context.caller.organization)
    faults = tuple(islice(check.faults(request.head), LISTED_FAULTS))
    if not (check.events or faults):
        raise NotFound("event of organization", context.caller.organization)
    return Verified(
        context.caller.organization, not faults, check.events, check.blobs, check.head, faults
    )


def require_whole_organization(context: Context) -> None:
    if context.caller.workspaces is not None:
        raise Forbidden("This covers every workspace, and your token is limited to some.")


class _Check:
    def __init__(self, services: Services, organization: str) -> None:
        self.events = self.blobs = 0
        self.head: str | None = None
        self._services = services
        self._organization = organization
        self._position, self._hash = -FOREVER, chain.GENESIS  # a row may be put before the first
        self._ledgers: dict[Scope, _Ledger] = {}

    def faults(self, kept_head: str | None) -> Iterator[Fault]:
        log = self._services.log
        yield from (Fault(at, None, "the event is missing") for at in log.gaps())
        yield from self._events()
        if kept_head:
            at, _, hash = kept_head.partition(":")
            if (found := log.hash_at(int(at))) != hash:
                cause = "was cut short" if found is None else "was rewritten"
                yield Fault(int(at), None, f"the kept head is not here: the log {cause}")
        doubts = [(one, list(self._doubts(one))) for one in self._ledgers.values()]
        yield from self._events()  # an erasure since then accounts for what it changed
        for ledger, found_wrong in doubts:
            yield from (fault for held, fault in found_wrong if not ledger.explains(fault, held))

    def _events(self) -> Iterator[Fault]:
        until = self._services.log.head()
        for page in log_walk.pages(self._services, self._organization, self._position, until):
            for row in page:
                recorded = None
                with suppress(Unavailable):
                    if isinstance(row.state, bytes):  # SQLite lets anything into any column
                        self._note(recorded := decode(row.state, row.position))
                for problem in chain.faults(self._hash, row, recorded):
                    yield Fault(row.position, None, problem)
                self._position, self._hash = row.position, row.hash
            self.events += len(page)
            self.head = f"{self._position}:{self._hash}"

    def _note(self, recorded: Recorded[Event]) -> None:
        if (scope := conversation.blob_scope(recorded)) not in self._ledgers:
            self._ledgers[scope] = _Ledger(self._services.blobs(scope))
        self._ledgers[scope].note(recorded)

    def _doubts(self, ledger: "_Ledger") -> Iterator[tuple[str, Fault]]:
        """Each blob that is not as the log has it so far, with what it holds instead."""
        unseen = dict(ledger.named)
        ledger.changes.clear()
        for hash, _, data in ledger.blobs.scan():
            self.blobs += 1
            position = unseen.pop(hash, None)
            self._services.progress(
                "Checking blobs", len(ledger.named) - len(unseen), len(ledger.named)
            )
            held, due = _EMPTY if data is None else digest(data), ledger.due.get(hash, hash)
            if held != due:
                yield held, Fault(position, hash, _problem(held, due))
        for hash, position in unseen.items():
            yield _ABSENT, Fault(position, hash, "the blob is missing")


def _problem(held: str, due: str) -> str:
    if held == _EMPTY:
        return "the blob was emptied with no erasure"
    return "the blob was erased, and is back" if due == _EMPTY else "the blob was altered"


class _Ledger:
    """What the log says that one scope's blobs hold."""

    def __init__(self, blobs: BlobStore) -> None:
        self.blobs = blobs
        self.named: dict[Hash, int] = {}
        """The blobs that must be there, each with the first position that leads to it."""
        self.due: dict[Hash, str] = {}
        """What a blob holds, where that is not what its name is the hash of."""
        self.changes: set[tuple[Hash | None, str]] = set()
        """Each blob that an erasure has touched since this was cleared, with what it then held."""
        self._trees = log_walk.MapTrees(blobs)

    def note(self, recorded: Recorded[Event]) -> None:
        hashes = list(log_walk.blobs_named(event := recorded.event))
        match event:
            case BlobsErased(blobs):
                hashes += blobs  # without its empty row, the text could be stored again
                self._change(dict.fromkeys(blobs, _EMPTY))
            case BlobsRewritten(digests):
                self._change(digests)
            case BlobsFreed(blobs):
                self._free(blobs)
            case MapRecorded():
                self._trees.walk(event.version)
                hashes += self._trees.blobs
                self._trees.blobs.clear()
        for hash in hashes:
            self.named.setdefault(hash, recorded.position)

    def explains(self, fault: Fault, held: str) -> bool:
        return (fault.blob, held) in self.changes

    def _change(self, due: Mapping[Hash, str]) -> None:
        self.due.update(due)
        self.changes.update(due.items())

    def _free(self, hashes: Iterable[Hash]) -> None:
        """Any of these may be stored again, as it first was, and named again by a later version."""
        self._trees = log_walk.MapTrees(self.blobs)
        for hash in hashes:
            if self.due.get(hash) != _EMPTY:
                self.named.pop(hash, None)
                self.due.pop(hash, None)
                self.changes.update([(hash, _ABSENT), (hash, hash)])
