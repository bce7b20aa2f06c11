"""One workspace's part of the store, as a use case reads and writes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from msgspec import Struct

from application.context import Context, Request
from domain.blob import Salted, from_blob, to_blob
from domain.entity import Kind
from domain.errors import NotFound
from domain.log import Decider, Event, Recorded, Scope

S = TypeVar("S")
E = TypeVar("E", bound=Event)
T = TypeVar("T", bound=Struct)

SALT_BYTES = 16


class Reading:
    """The workspace as it was at one position."""

    def __init__(self, context: Context, workspace: str, position: int) -> None:
        self.services = context.services
        self.scope = Scope(context.caller.organization, workspace)
        self.position = position
        self.blobs = context.services.blobs(self.scope)

    @property
    def at(self) -> tuple[Scope, int]:
        """Where and when, as the read models' queries take them."""
        return self.scope, self.position

    def load(self, decider: Decider[S, Any], stream: str) -> S:
        return decider.fold(self.services.log.stream(self.scope, stream, self.position))

    def last(self, stream: str) -> Recorded[Any] | None:
        return self.services.log.last(self.scope, stream, self.position)

    def find(self, kind: Kind[T], id: str) -> T | None:
        last = self.last(kind.stream(id))
        return from_blob(self.blobs, last.event.body, kind.body).value if last else None

    def get(self, kind: Kind[T], id: str) -> T:
        if (entity := self.find(kind, id)) is None:
            raise NotFound(kind.name, id)
        return entity


class Writing(Reading):
    """The workspace under the writer lock. Its position moves on with each append."""

    def __init__(self, context: Context, workspace: str, position: int) -> None:
        super().__init__(context, workspace, position)
        self.actor = context.caller.subject

    def append(self, stream: str, events: Sequence[Event]) -> None:
        if events:
            log, now = self.services.log, self.services.now()
            self.position = log.append(self.scope, stream, events, self.actor, now)[-1].position

    def save(self, kind: Kind[T], id: str, entity: T) -> None:
        body = to_blob(Salted(self.services.entropy(SALT_BYTES), entity))
        if events := kind.save(self.find(kind, id), entity, body.hash):
            self.blobs.write([body])
            self.append(kind.stream(id), events)


def reading(context: Context, request: Request) -> Reading:
    return Reading(context, request.workspace, context.services.log.head())


@contextmanager
def writing(context: Context, request: Request) -> Iterator[Writing]:
    """Lock first, then read, decide and append: all of it takes effect, or none."""
    with context.services.log.writing():
        yield Writing(context, request.workspace, context.services.log.head())
