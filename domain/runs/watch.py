"""Finding the events that change something after it was read.

The rules for what is watched are in `supersession.py`.
"""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from domain.entities.kind import Saved
from domain.entities.memory import ScopeEvent
from domain.log.envelope import Event, Recorded


class Watch(Struct, frozen=True, array_like=True):
    stream: str
    since: int
    """The position at which it was first read, taken before the read."""
    fields: tuple[str, ...] | None = None
    """The fields whose change matters, or None for all. A removal always matters."""


class Change(Struct, frozen=True):
    """Something that happened after it was read."""

    stream: str
    type: str
    fields: tuple[str, ...]
    position: int
    actor: str
    time: datetime
    created: bool = False
    """The thing did not exist before."""

    @property
    def is_removal(self) -> bool:
        return ".removed." in self.type

    def __str__(self) -> str:
        what = ", ".join(self.fields) or self.type
        when = f"position {self.position}, {self.time:%Y-%m-%d %H:%M:%S} UTC"
        action = f"added {self.stream}" if self.created else f"changed {self.stream} ({what})"
        action = f"removed {self.stream}" if self.is_removal else action
        return f"{self.actor} {action} at {when}"


def changes_in(
    later: Iterable[Recorded[Event]], watches: Iterable[Watch], run: str = ""
) -> list[Change]:
    """The events that change what is watched. The run's own work is not among them."""
    by_stream: dict[str, list[Watch]] = {}
    for watch in watches:
        by_stream.setdefault(watch.stream, []).append(watch)
    changes = []
    for one in later:
        watching = [watch for watch in by_stream.get(one.stream, ()) if one.position > watch.since]
        fields: tuple[str, ...] = ()
        if isinstance(event := one.event, Saved):
            fields = tuple(
                field
                for field in event.changed
                if any(watch.fields is None or field in watch.fields for watch in watching)
            )
            if not fields or event.by_run == run:
                continue
        elif isinstance(event, ScopeEvent):
            fields = (f"memory:{event.memory}",)
        if watching:
            change = Change(
                stream=one.stream,
                type=event.type(),
                fields=fields,
                position=one.position,
                actor=one.actor,
                time=one.time,
                created=one.version == 1 and isinstance(event, Saved),
            )
            changes.append(change)
    return changes
