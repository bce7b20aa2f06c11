"""What the use cases need from the outside world."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypeVar

from domain.identity import Hash
from domain.log.blob import Blob, Blobs
from domain.log.chain import EventRow
from domain.log.envelope import Decider, Event, Recorded, Scope
from domain.models.prompts import Question, Reply
from projections.core.pull import Feed

S = TypeVar("S")


class Reader(Feed, Protocol):
    """The log, as far as reading it goes. `until` is a position."""

    def stream(self, scope: Scope, stream: str, until: int) -> Sequence[Recorded[Any]]: ...

    def fold(self, decider: Decider[S, Any], scope: Scope, stream: str, until: int) -> S:
        """A stream's state. Only the events since this process last asked are read."""

    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None: ...

    def between(
        self, scope: Scope, streams: Collection[str], after: int, until: int
    ) -> Sequence[Recorded[Any]]: ...

    def time_at(self, position: int) -> datetime | None: ...

    def setbacks(self) -> Sequence[int]:
        """The positions whose time is well before that of the event ahead of them."""

    def rows(
        self, organization: str | None, after: int, until: int, limit: int
    ) -> Sequence[EventRow]:
        """An organization's events, or everybody's, as they are stored."""

    def last_row(self, organization: str, until: int) -> EventRow | None: ...

    def organizations(self) -> Sequence[str]: ...

    def streams_with(
        self, types: Sequence[str], after: int, until: int
    ) -> Sequence[tuple[Scope, str]]:
        """The streams that have an event of one of these types between two positions."""

    def gaps(self) -> Sequence[int]:
        """The last position of each stretch of the log that has no events."""


class Writer(Protocol):
    def head(self) -> int: ...

    def writing(self) -> AbstractContextManager[None]:
        """Take the writer lock. What is read within cannot change until the writes are in."""

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> Sequence[Recorded[Any]]: ...

    def read_ahead(self, scope: Scope, streams: Sequence[str]) -> None:
        """Look the last events of these streams up together, which saves a query for each."""

    def uncommitted(self, scope: Scope, kind: str, parent: str | None) -> Collection[str]:
        """The entities that this transaction has saved under a parent. Given none, all that it
        has saved or removed.
        """


class Kept(NamedTuple):
    hash: Hash
    parent: Hash | None
    data: bytes | None
    """None once it is erased."""


class BlobStore(Blobs, Protocol):
    def write(self, blobs: Iterable[Blob]) -> None:
        """Keep these blobs. One that is there already, or was erased, stays as it is."""

    def missing(self, hashes: Collection[Hash]) -> list[Hash]:
        """Those that were never written, or were freed."""

    def erased(self, hashes: Collection[Hash]) -> list[Hash]: ...

    def children(self, hashes: Collection[Hash]) -> dict[Hash, Hash]:
        """The blobs that were derived from these, each with its parent."""

    def scan(self) -> Iterator[Kept]: ...

    def erase(self, hashes: Collection[Hash]) -> None:
        """Empty these, and keep them from being written, whether or not they ever were."""

    def free(self, hashes: Collection[Hash]) -> None: ...

    def rewrite(self, bodies: Mapping[Hash, bytes]) -> None:
        """Give these blobs other bodies, under the names that they have."""

    def scrub(self, *, wait: bool = True) -> None:
        """Once an erasure is committed, clear what it left behind in the database's files."""


class Model(Protocol):
    """A request is made apart from being sent, so that it can be recorded in between."""

    @property
    def name(self) -> str: ...

    def request(self, question: Question) -> bytes: ...

    def send(self, request: bytes) -> Reply:
        """Raises `ModelFailed`, and nothing else."""


class Signer(Protocol):
    """The operator's Ed25519 key."""

    @property
    def public_pem(self) -> str: ...

    @property
    def key_id(self) -> str: ...

    def sign(self, message: bytes) -> bytes: ...


class Relays(Protocol):
    def positions(self) -> Mapping[str, int]:
        """How far each relay has come."""


class UsedKey(NamedTuple):
    """An idempotency key under which a command has taken effect."""

    request: Hash
    position: int
    answer: bytes | None
    """None once it is too old, or has been erased."""


class Keys(Protocol):
    def find(self, key: Hash, now: datetime) -> UsedKey | None: ...

    def save(self, key: Hash, used: UsedKey, scope: Scope, now: datetime) -> None: ...

    def erase_answers(self, scope: Scope) -> None: ...

    def remove_old_answers(self, now: datetime) -> None: ...
