"""An entity's revisions, with what each changed."""

import datetime
from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from application.core.context import Context, PageSize, Query
from application.core.session import Reading, reading
from domain.entities.kind import Kind, Saved
from domain.errors import Erased, Invalid, NotFound
from domain.events import KINDS
from domain.history import revision
from domain.history.revision import FieldChange
from domain.log.blob import from_blob
from domain.log.envelope import Recorded
from domain.values import Count, Title

Action = Literal["added", "changed", "removed"]


class ListRevisions(Query, frozen=True):
    entity: Title
    """As its stream is named: `card/pay-17`, `comment/pay-17/c1`, `station/review`."""
    offset: Count = 0
    limit: PageSize = 20
    lines: PageSize = revision.LISTED_LINES
    """The most that are shown of one field's difference."""


class EntityChange(Struct, frozen=True):
    entity: str
    action: Action
    version: int
    position: int
    time: datetime.datetime
    actor: str
    fields: tuple[FieldChange, ...]
    erased: bool
    """This revision or the one before it has been erased, so the fields are only named."""


class Revisions(Struct, frozen=True):
    items: tuple[EntityChange, ...]
    count: int


def list_revisions(context: Context, request: ListRevisions) -> Revisions:
    """List an entity's revisions, newest first, with who made each and what it changed."""
    context.services.limits.check("page_rows", "The page", request.limit)
    name, _, id = request.entity.partition("/")
    if (kind := KINDS.get(name.replace("-", "_"))) is None or not id:
        raise Invalid(f"Name an entity as KIND/ID. The kinds are: {', '.join(sorted(KINDS))}.")
    session = reading(context, request)
    if not (events := session.stream(kind.stream(id))):
        raise NotFound(kind.label, id)
    pairs = list(zip([None, *events], events, strict=False))[::-1]
    page = pairs[request.offset :][: request.limit]
    return Revisions(tuple(change_of(session, *one, request.lines) for one in page), len(pairs))


def change_of(
    session: Reading,
    before: Recorded[Any] | None,
    after: Recorded[Any],
    most_lines: int = revision.LISTED_LINES,
) -> EntityChange:
    """What became of an entity between two of its events. A removal lists no fields."""
    kind, event = KINDS[after.stream.partition("/")[0]], after.event
    old = before.event if before and isinstance(before.event, Saved) else None
    action: Action = "removed" if not isinstance(event, Saved) else "changed" if old else "added"
    fields, is_erased = tuple[FieldChange, ...](), action != "removed"
    if isinstance(event, Saved):
        fields = tuple(FieldChange(one, (), 0) for one in event.changed if ":" not in one)
        with suppress(Erased):
            new = _fields(session, kind, event, is_first=not old)
            fields = revision.changes_between(
                _fields(session, kind, old) if old else {}, new, most_lines
            )
            is_erased = False
    return EntityChange(
        entity=after.stream,
        action=action,
        version=after.version,
        position=after.position,
        time=after.time,
        actor=after.actor,
        fields=fields,
        erased=is_erased,
    )


def _fields(
    session: Reading, kind: Kind[Any], saved: Saved, *, is_first: bool = False
) -> dict[str, Any]:
    entity = from_blob(session.blobs, saved.body, kind.body).value
    return without_defaults(entity) if is_first else dict(msgspec.to_builtins(entity))


def without_defaults(entity: Struct) -> dict[str, Any]:
    given = {}
    for field in msgspec.structs.fields(entity):
        default = field.default_factory() if callable(field.default_factory) else field.default
        if (value := getattr(entity, field.name)) != default:
            is_nested = isinstance(value, Struct)
            given[field.name] = without_defaults(value) if is_nested else msgspec.to_builtins(value)
    return given
