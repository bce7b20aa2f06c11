"""The log as a feed of CloudEvents."""

from datetime import datetime
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Struct

from application.core.context import AsOf, Context, PageSize
from application.core.session import position_at
from domain.events import EVENT_TYPES, Unreadable, decode
from domain.history.period import When, period_of
from domain.identity import Hash, Id
from domain.log.chain import EventRow, scope_and_stream
from domain.log.envelope import Event
from domain.values import Count, Name, Title, Value
from projections.core.pull import PAGE_EVENTS

SCHEMA_NAMES = "urn:satchel:event:"


class CloudEvent(Struct, frozen=True, kw_only=True):
    specversion: str = "1.0"
    id: str
    source: str
    type: str
    subject: str
    time: datetime
    datacontenttype: str = "application/json"
    dataschema: str
    data: dict[str, Any]
    position: int
    streamversion: int
    organization: str
    workspace: str
    actor: str
    hash: Hash


def as_cloud_event(row: EventRow) -> CloudEvent:
    recorded = decode(row.state, row.position)
    data = msgspec.to_builtins(recorded.event)
    return CloudEvent(
        id=str(recorded.position),
        source="/".join(filter(None, ("/satchel", *recorded.scope))),
        type=data.pop("type"),
        dataschema=f"{SCHEMA_NAMES}{row.topic}",
        subject=recorded.stream,
        time=recorded.time,
        data=data,
        position=recorded.position,
        streamversion=recorded.version,
        organization=recorded.organization,
        workspace=recorded.workspace,
        actor=recorded.actor,
        hash=row.hash,
    )


class ListEvents(Value, frozen=True):
    after: Count = 0
    limit: PageSize = 100
    as_of: AsOf = None
    type: tuple[Name, ...] = ()
    """Any of these types, or of their starts: `run.ended.v1`, `run.ended`, `run`."""
    stream: Title | None = None
    """A stream, or all those within it: `card/pay-17`, `card`."""
    actor: Title | None = None
    since: When | None = None
    until: When | None = None
    only_workspace: Id | None = None

    def may_hold(self, row: EventRow) -> bool:
        """As far as can be told without decoding it."""
        scope, stream = scope_and_stream(row.originator_id)
        return (
            f"{row.topic}.".startswith(tuple(f"{one}." for one in self.type) or "")
            and (not self.stream or f"{stream}/".startswith(f"{self.stream.rstrip('/')}/"))
            and self.only_workspace in (None, scope.workspace)
        )


class Events(Struct, frozen=True):
    events: tuple[CloudEvent, ...]
    next: int
    """The `after` of the next page. An empty page means that the reader has caught up."""


def list_events(context: Context, request: ListEvents) -> Events:
    """Page through the events of the workspaces that the caller may enter, in order.

    A page ends before an event that cannot be read, and the next is refused with its position.
    """
    context.services.limits.check("page_rows", "The page", request.limit)
    caller, log, until = context.caller, context.services.log, position_at(context, request.as_of)
    events: list[CloudEvent] = []
    after, period = request.after, period_of(request.since, request.until, context.services.now())
    while not events and (page := log.rows(caller.organization, after, until, PAGE_EVENTS)):
        for row in takewhile(lambda _: len(events) < request.limit, page):
            try:
                event = as_cloud_event(row) if request.may_hold(row) else None
            except Unreadable:
                if events:
                    break
                raise
            is_wanted = event and request.actor in (None, event.actor) and period.holds(event.time)
            if event and is_wanted and caller.may_enter(event.workspace):
                events.append(event)
            after = row.position
    return Events(tuple(events), after)


class ListSchemas(Value, frozen=True):
    pass


class Schemas(Struct, frozen=True):
    schemas: dict[str, dict[str, Any]]


def list_event_schemas(context: Context, request: ListSchemas) -> Schemas:
    """Give the JSON Schema of each type of event's `data`."""
    return Schemas({event.type(): _schema_of(event) for event in EVENT_TYPES})


def _schema_of(event: type[Event]) -> dict[str, Any]:
    definitions = msgspec.json.schema(event)["$defs"]
    schema: dict[str, Any] = definitions.pop(event.__name__)
    del schema["properties"]["type"]
    schema["required"].remove("type")
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "$id": SCHEMA_NAMES + event.type(), **schema, "$defs": definitions}
