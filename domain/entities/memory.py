"""Notes that agents are given once a person has approved them.

A note is an entity. Each scope also has a stream of what is in force in it, so that a run which
watches the scope sees an addition too.
"""

from collections.abc import Iterator, Mapping
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from domain.entities.kind import Filing, Kind
from domain.errors import Conflict, Forbidden
from domain.identity import Id
from domain.log.envelope import Decider, Event, Recorded
from domain.values import Value

Level = Literal["workspace", "factory", "workflow", "station"]
Status = Literal["proposed", "approved", "rejected", "retired"]


class Memory(Value, frozen=True):
    text: str
    scope: Level
    scope_id: Id
    status: Status = "proposed"


class MemoryApproved(Event, frozen=True, tag="memory.approved.v1"):
    memory: str


class MemoryRevised(Event, frozen=True, tag="memory.revised.v1"):
    memory: str


class MemoryRetired(Event, frozen=True, tag="memory.retired.v1"):
    memory: str


ScopeEvent = MemoryApproved | MemoryRevised | MemoryRetired

MEMORY = Kind("memory", Memory, lambda memory: Filing(category=memory.status))

_REACHED_FROM: dict[Status, Status] = {
    "approved": "proposed",
    "rejected": "proposed",
    "retired": "approved",
}


class InForce(Struct, frozen=True):
    """The ids of a scope's approved notes, in the order of their approval."""

    approved_at: "HashTrieMap[str, int]" = HashTrieMap()

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.approved_at, key=self.approved_at.__getitem__))


def evolve(in_force: InForce, recorded: Recorded[ScopeEvent]) -> InForce:
    match event := recorded.event:
        case MemoryApproved():
            return InForce(in_force.approved_at.insert(event.memory, recorded.position))
        case MemoryRevised():
            return in_force
        case MemoryRetired():
            return InForce(in_force.approved_at.discard(event.memory))
        case _:
            assert_never(event)


IN_FORCE: Decider[InForce, ScopeEvent] = Decider(InForce(), evolve)


def stream(scope: Level, scope_id: str) -> str:
    return f"memory_scope/{scope}/{scope_id}"


def propose(id: str, existing: Memory | None, note: Memory) -> list[Memory]:
    """The note to save. The same proposal again saves nothing, whatever became of the first."""
    if existing and replace(existing, status="proposed") != note:
        raise Conflict(f"There is already a memory {id!r}, which says something else.")
    return [] if existing else [note]


def scope_for_attempt(own: Mapping[Level, str], level: Level, asked: str | None) -> str:
    """The id of the scope that an attempt's proposal goes to, given its run's own scopes."""
    if asked not in (None, own[level]):
        raise Forbidden(f"An attempt proposes memory only for its own {level}.")
    return own[level]


def with_status(id: str, memory: Memory, status: Status) -> Memory:
    """Approve, reject or retire a note. A repeat changes nothing."""
    if memory.status not in (status, _REACHED_FROM.get(status)):
        raise Conflict(f"Memory {id!r} is {memory.status}, so it cannot be {status}.")
    return replace(memory, status=status)


def with_text(id: str, memory: Memory, text: str) -> Memory:
    if memory.status in ("rejected", "retired"):
        raise Conflict(f"Memory {id!r} is {memory.status}. Propose a new one.")
    return replace(memory, text=text)


def effect(id: str, before: Status, after: Status) -> list[ScopeEvent]:
    """What a new revision of a note does to its scope."""
    if after == "approved":
        return [MemoryRevised(id) if before == "approved" else MemoryApproved(id)]
    return [MemoryRetired(id)] if (before, after) == ("approved", "retired") else []
