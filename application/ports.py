"""What the use cases need from the outside world."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from domain.blob import Blob, Blobs
from domain.identity import Hash
from domain.log import Event, Recorded, Scope
from projections.pull import Feed


class Reader(Feed, Protocol):
    """The log, as far as reading it goes. `until` is a position."""

    def stream(self, scope: Scope, stream: str, until: int) -> Sequence[Recorded[Any]]: ...

    def last(self, scope: Scope, stream: str, until: int) -> Recorded[Any] | None: ...

    def between(
        self, scope: Scope, streams: Collection[str], after: int, until: int
    ) -> Sequence[Recorded[Any]]: ...

    def of_organization(
        self, organization: str, after: int, until: int, limit: int
    ) -> Sequence[tuple[Recorded[Any], Hash]]:
        """An organization's events, each with its hash."""


class Writer(Protocol):
    def head(self) -> int: ...

    def writing(self) -> AbstractContextManager[None]:
        """Take the writer lock. What is read within cannot change until the writes are in."""

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> Sequence[Recorded[Any]]: ...


class BlobStore(Blobs, Protocol):
    def write(self, blobs: Iterable[Blob]) -> None:
        """Keep these blobs. One that is there already, or was erased, stays as it is."""

    def missing(self, hashes: Collection[Hash]) -> list[Hash]:
        """Those that were never written."""


class Outcome(NamedTuple):
    """Where a command met the log. That is enough to give its answer again, so no text is kept."""

    request: Hash
    read_position: int
    write_position: int
    time: datetime


class Outcomes(Protocol):
    """Outcomes by idempotency key. One is saved in the transaction that holds its events."""

    def find(self, key: Hash) -> Outcome | None: ...

    def save(self, key: Hash, outcome: Outcome) -> None: ...
