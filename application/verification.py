"""Finding out whether anybody has touched the record."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated

from msgspec import Struct

from application import inventory
from application.context import Context, Services
from domain import chain, conversation
from domain.erasure import BlobsErased, BlobsFreed
from domain.errors import Forbidden, Unavailable
from domain.events import decode
from domain.identity import Hash, digest, matching
from domain.log import Event, Recorded, Scope
from domain.system_map import MapRecorded
from domain.values import Value
from projections.sql_model import FOREVER

LISTED_FAULTS = 100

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
        self._named: defaultdict[Scope, dict[Hash, int]] = defaultdict(dict)
        self._trees: dict[Scope, inventory.MapTrees] = {}
        self._erased: set[tuple[Scope, Hash]] = set()
        self._freed: set[tuple[Scope, Hash]] = set()

    def faults(self, kept_head: str | None) -> Iterator[Fault]:
        log = self._services.log
        yield from (Fault(at, None, "the event is missing") for at in log.gaps())
        yield from self._events()
        if kept_head:
            at, _, hash = kept_head.partition(":")
            if (found := log.hash_at(int(at))) != hash:
                cause = "was cut short" if found is None else "was rewritten"
                yield Fault(int(at), None, f"the kept head is not here: the log {cause}")
        scopes = {scope: dict(named) for scope, named in self._named.items()}
        lost = [
            (scope, *one) for scope, named in scopes.items() for one in self._blobs(scope, named)
        ]
        yield from self._events()  # an erasure since then accounts for what it took
        for scope, excuses, fault in lost:
            if (scope, fault.blob) not in excuses:
                yield fault

    def _events(self) -> Iterator[Fault]:
        until = self._services.log.head()
        for page in inventory.pages(self._services, self._organization, self._position, until):
            for link in page:
                recorded = None
                with suppress(Unavailable):
                    if isinstance(link.state, bytes):  # SQLite lets anything into any column
                        self._note(recorded := decode(link.state))
                for problem in chain.faults(self._hash, link, recorded):
                    yield Fault(link.position, None, problem)
                self._position, self._hash = link.position, link.hash
            self.events += len(page)
            self.head = f"{self._position}:{self._hash}"

    def _note(self, recorded: Recorded[Event]) -> None:
        event, scope = recorded.event, conversation.blob_scope(recorded)
        hashes = list(inventory.blobs_named(event))
        match event:
            case BlobsErased(blobs):
                self._erased.update((scope, hash) for hash in blobs)
            case BlobsFreed(blobs):
                self._freed.update((scope, hash) for hash in blobs)
            case MapRecorded():
                trees = self._trees.setdefault(
                    scope, inventory.MapTrees(self._services.blobs(scope))
                )
                trees.walk(event.version)
                hashes += trees.blobs
                trees.blobs.clear()
        named = self._named[scope]
        for hash in hashes:
            named.setdefault(hash, recorded.position)

    def _blobs(
        self, scope: Scope, unseen: dict[Hash, int]
    ) -> Iterator[tuple[set[tuple[Scope, Hash]], Fault]]:
        """Each fault, with the set of blobs in which it would be none."""
        total = len(unseen)
        for hash, _, data in self._services.blobs(scope).scan():
            self.blobs += 1
            position = unseen.pop(hash, None)
            self._services.progress("Checking blobs", total - len(unseen), total)
            if data is None:
                yield self._erased, Fault(position, hash, "the blob was emptied with no erasure")
            elif digest(data) != hash:
                yield set(), Fault(position, hash, "the blob was altered")
        for hash, position in unseen.items():
            yield self._freed, Fault(position, hash, "the blob is missing")
