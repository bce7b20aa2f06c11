"""Things that are only ever saved and removed: one mechanism for all of them."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec import Struct

from domain.identity import Hash
from domain.log.blob import Salted
from domain.log.envelope import Event
from domain.maps.version import File

T = TypeVar("T", bound=Struct)
E = TypeVar("E", bound=Event)


class Filing(Struct, frozen=True, omit_defaults=True):
    """The small facts by which an entity is found without reading its body."""

    parent: str | None = None
    category: str | None = None
    time: datetime | None = None
    run: str | None = None
    files: tuple[str, ...] = ()
    """Of a pull request that a run made: the id that each file's citations start with."""


class Saved(Event, frozen=True, omit_defaults=True):
    body: Hash
    changed: tuple[str, ...]
    """The fields that differ from the revision before. A first save names them all."""
    filing: Filing = Filing()
    document: File | None = None
    """The text and passages that make it searchable."""
    by_run: str | None = None
    """The run whose own work this was."""


class Body(Salted[T], frozen=True, omit_defaults=True):
    fingerprints: dict[str, int] = {}
    """For each field in which a credential was masked, a number that follows the unmasked text."""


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
        companions: tuple["Kind[Any]", ...] = (),
    ) -> None:
        """In an `itemised` list of ids, each one that comes or goes is named as `field:id`.

        The kinds that it `holds` are filed under it, and its `companions` are kept under its own
        id. Both are removed with it.
        """
        self.name = name
        self.shape = shape
        self.body: type[Body[T]] = Body[shape]  # type: ignore[valid-type]
        self.saved = self._event_type(Saved)
        self.removed = self._event_type(Removed)
        self.filing = filing
        self.holds = holds
        self.companions = companions
        self._itemised = itemised

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    def stream(self, id: str) -> str:
        return f"{self.name}/{id}"

    def revise(
        self, before: Body[T] | None, entity: T, fingerprints: Mapping[str, int]
    ) -> tuple[tuple[str, ...], dict[str, int]]:
        """The fields that a save changes, and the fingerprints to keep with it.

        A field that is sent back as it was read, masks and all, is unchanged.
        """
        if before is None and not self._itemised:
            return self.shape.__struct_fields__, dict(fingerprints)
        changed, kept = list[str](), dict(before.fingerprints if before else {})
        for field in self.shape.__struct_fields__:
            old, new = getattr(before and before.value, field, ()), getattr(entity, field)
            is_remasked = field in fingerprints and fingerprints[field] != kept.get(field)
            # Compared as JSON, in which 1 and true are not the same.
            if before is None or is_remasked or _json(old) != _json(new):
                changed.append(field)
                kept.pop(field, None)
            if field in self._itemised:
                changed += (f"{field}:{id}" for id in sorted(set(old) ^ set(new)))
        return tuple(changed), kept | dict(fingerprints)

    def _event_type(self, base: type[E]) -> type[E]:
        name, tag = self.shape.__name__ + base.__name__, f"{self.name}.{base.__name__.lower()}.v1"
        return cast("type[E]", msgspec.defstruct(name, [], bases=(base,), tag=tag))


def _json(value: object) -> bytes:
    return msgspec.json.encode(value, order="deterministic")
