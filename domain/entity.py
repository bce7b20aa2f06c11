"""Things that are only ever saved and removed: one mechanism for all of them."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec import Struct

from domain.blob import Salted
from domain.identity import Hash
from domain.log import Event
from domain.system_map import File

T = TypeVar("T", bound=Struct)
E = TypeVar("E", bound=Event)


class Filing(Struct, frozen=True, omit_defaults=True):
    """The small facts by which an entity is found without reading its body."""

    parent: str | None = None
    category: str | None = None
    time: datetime | None = None


class Saved(Event, frozen=True, omit_defaults=True):
    body: Hash
    changed: tuple[str, ...]
    """The fields that differ from the revision before. A first save names them all."""
    filing: Filing = Filing()
    document: File | None = None
    """The text and passages that make it searchable."""
    by_run: str | None = None
    """The run whose own work this was."""


class Removed(Event, frozen=True):
    pass


class Kind(Generic[T]):
    """One sort of entity: its shape, its streams and its own event types."""

    def __init__(
        self,
        name: str,
        shape: type[T],
        filing: Callable[[T], Filing] = lambda _: Filing(),
        itemised: tuple[str, ...] = (),
        holds: tuple["Kind[Any]", ...] = (),
    ) -> None:
        """In an `itemised` list of ids, each one that comes or goes is named as `field:id`.

        The kinds that it `holds` lie within it, and are removed with it.
        """
        self.name = name
        self.shape = shape
        self.body: type[Salted[T]] = Salted[shape]  # type: ignore[valid-type]
        self.saved = self._event_type(Saved)
        self.removed = self._event_type(Removed)
        self.filing = filing
        self.holds = holds
        self._itemised = itemised

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    def stream(self, id: str) -> str:
        return f"{self.name}/{id}"

    def changes(self, before: T | None, after: T) -> Iterator[str]:
        for field in self.shape.__struct_fields__:
            old, new = getattr(before, field, ()), getattr(after, field)
            # Compared as JSON, in which 1 and true are not the same.
            if before is None or _json(old) != _json(new):
                yield field
            if field in self._itemised:
                yield from (f"{field}:{id}" for id in sorted(set(old) ^ set(new)))

    def _event_type(self, base: type[E]) -> type[E]:
        name, tag = self.shape.__name__ + base.__name__, f"{self.name}.{base.__name__.lower()}.v1"
        return cast("type[E]", msgspec.defstruct(name, [], bases=(base,), tag=tag))


def _json(value: object) -> bytes:
    return msgspec.json.encode(value, order="deterministic")
