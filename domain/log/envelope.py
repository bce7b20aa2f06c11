"""What the log is made of."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import reduce
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="type"):
    """A fact. Its tag is permanent, a new field gets a default, and text goes into a blob."""

    @classmethod
    def type(cls) -> str:
        return str(cls.__struct_config__.tag)


E_co = TypeVar("E_co", bound=Event, covariant=True)
E = TypeVar("E", bound=Event)
S = TypeVar("S")


class Scope(NamedTuple):
    """Where a stream or a blob lives. Nothing crosses from one scope to another."""

    organization: str
    workspace: str


class Recorded(Struct, Generic[E_co], frozen=True):
    """An event in its envelope. These are the bytes that the hash chain covers."""

    position: int
    stream: str
    version: int
    organization: str
    workspace: str
    actor: str
    time: datetime
    event: E_co

    @property
    def scope(self) -> Scope:
        return Scope(self.organization, self.workspace)

    @property
    def subject(self) -> str:
        """The id in the stream's name, which follows the kind of stream and a slash."""
        return self.stream.partition("/")[2]


class Decider(Struct, Generic[S, E], frozen=True):
    """How the events of one kind of stream add up to a state."""

    initial: S
    evolve: Callable[[S, Recorded[E]], S]

    def fold(self, history: Iterable[Recorded[E]]) -> S:
        return reduce(self.evolve, history, self.initial)
