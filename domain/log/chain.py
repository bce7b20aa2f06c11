"""How events are stored and chained, and what shows that they were tampered with."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.identity import Hash, digest
from domain.log.envelope import Event, Recorded, Scope

GENESIS = "0" * 64
"""What an organization's first event is chained to."""


class EventRow(NamedTuple):
    """An event as it is stored. All but the last two fields repeat what the state says."""

    position: int
    originator_id: str
    originator_version: int
    topic: str
    state: bytes
    organization: str
    hash: Hash


def chain(previous: Hash, state: bytes) -> Hash:
    """An event's hash covers the bytes as stored, never a re-encoding of them."""
    return digest(previous.encode() + state)


def originator(scope: Scope, stream: str) -> str:
    return f"{scope.organization}/{scope.workspace}/{stream}"


def scope_and_stream(originator: str) -> tuple[Scope, str]:
    organization, _, rest = originator.partition("/")
    workspace, _, stream = rest.partition("/")
    return Scope(organization, workspace), stream


def row_of(recorded: Recorded[Event], state: bytes, hash: Hash) -> EventRow:
    name, topic = originator(recorded.scope, recorded.stream), recorded.event.type()
    return EventRow(
        recorded.position, name, recorded.version, topic, state, recorded.organization, hash
    )


def faults(previous: Hash, row: EventRow, recorded: Recorded[Event] | None) -> Iterator[str]:
    """What is wrong with an event, given the hash before it and what its state reads as."""
    if recorded is None:
        yield "the event cannot be read"
    elif recorded.position != row.position:
        yield f"the event belongs at position {recorded.position}"
    elif row_of(recorded, row.state, row.hash) != row:
        yield "the event is filed under another stream, version, type or organization"
    elif chain(previous, row.state) != row.hash:
        yield "the chain breaks: this event, or the one before it, was edited, added or removed"
