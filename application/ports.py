"""What the use cases need from the outside world."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Protocol

from domain.blob import Blob, Blobs
from domain.identity import Hash
from domain.log import Event, Recorded, Scope
from projections.pull import Feed


class Log(Feed, Protocol):
    def writing(self) -> AbstractContextManager[None]:
        """Take the writer lock. What is read within cannot change until the writes are in."""

    def append(
        self, scope: Scope, stream: str, events: Sequence[Event], actor: str, time: datetime
    ) -> Sequence[Recorded[Any]]: ...

    def stream(self, scope: Scope, stream: str, until: int | None) -> Sequence[Recorded[Any]]:
        """A stream's events up to a position, or all of them."""

    def last(self, scope: Scope, stream: str, until: int | None) -> Recorded[Any] | None: ...


class BlobStore(Blobs, Protocol):
    def write(self, blobs: Iterable[Blob]) -> None:
        """Keep these blobs. One that is there already, or was erased, stays as it is."""

    def missing(self, hashes: Collection[Hash]) -> list[Hash]:
        """Those that were never written."""
