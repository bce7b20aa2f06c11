"""Things that are only ever saved and removed: one mechanism for all of them."""

from typing import Generic, TypeVar, cast

import msgspec
from msgspec import Struct

from domain.blob import Salted
from domain.identity import Hash
from domain.log import Event

T = TypeVar("T", bound=Struct)


class Saved(Event, frozen=True):
    body: Hash
    changed: tuple[str, ...]
    """The fields that differ from the revision before. A first save names them all."""


class Kind(Generic[T]):
    """One sort of entity: its shape, its streams and its own event types."""

    def __init__(self, name: str, shape: type[T]) -> None:
        self.name = name
        self.shape = shape
        self.body: type[Salted[T]] = Salted[shape]  # type: ignore[valid-type]
        saved = msgspec.defstruct(
            f"{shape.__name__}Saved", [], bases=(Saved,), tag=f"{name}.saved.v1"
        )
        self.saved = cast("type[Saved]", saved)

    def stream(self, id: str) -> str:
        return f"{self.name}/{id}"

    def save(self, before: T | None, after: T, body: Hash) -> list[Saved]:
        """Save a revision, unless it changes nothing."""
        changed = tuple(
            field
            for field in self.shape.__struct_fields__
            if before is None or getattr(before, field) != getattr(after, field)
        )
        return [self.saved(body, changed)] if changed else []
