"""The log as a feed of CloudEvents."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from application.context import AsOf, Context, PageSize
from application.workspace import position_at
from domain.identity import Hash
from domain.log import Event, Recorded
from domain.values import Count, Value


class CloudEvent(Struct, frozen=True, kw_only=True):
    specversion: str = "1.0"
    id: str
    source: str
    type: str
    subject: str
    time: datetime
    datacontenttype: str = "application/json"
    data: dict[str, Any]
    position: int
    streamversion: int
    organization: str
    workspace: str
    actor: str
    hash: Hash


def as_cloud_event(recorded: Recorded[Event], hash: Hash) -> CloudEvent:
    data = msgspec.to_builtins(recorded.event)
    return CloudEvent(
        id=str(recorded.position),
        source="/".join(filter(None, ("/satchel", *recorded.scope))),
        type=data.pop("type"),
        subject=recorded.stream,
        time=recorded.time,
        data=data,
        position=recorded.position,
        streamversion=recorded.version,
        organization=recorded.organization,
        workspace=recorded.workspace,
        actor=recorded.actor,
        hash=hash,
    )


class ListEvents(Value, frozen=True):
    after: Count = 0
    limit: PageSize = 100
    as_of: AsOf = None


class Events(Struct, frozen=True):
    events: tuple[CloudEvent, ...]
    next: int
    """The `after` of the next page. An empty page means that the reader has caught up."""


def list_events(context: Context, request: ListEvents) -> Events:
    """Page through the events of the workspaces that the caller may enter, in order."""
    context.services.limits.check("page_rows", "The page", request.limit)
    caller, log, until = context.caller, context.services.log, position_at(context, request.as_of)
    events: list[CloudEvent] = []
    after = request.after
    while not events and (
        page := log.of_organization(caller.organization, after, until, request.limit)
    ):
        events = [
            as_cloud_event(one, hash) for one, hash in page if caller.may_enter(one.workspace)
        ]
        after = page[-1][0].position
    return Events(tuple(events), events[-1].position if events else request.after)
