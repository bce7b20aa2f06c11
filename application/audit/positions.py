"""Where the log stands, and how far the read models are behind it."""

from datetime import datetime

from msgspec import Struct

from application.core.context import AsOf, Context
from application.core.session import position_at
from domain.entities.configuration import WORKSPACE
from domain.identity import Id
from domain.log.envelope import Scope
from domain.values import Value


class GetPosition(Value, frozen=True):
    as_of: AsOf = None
    of_workspace: Id | None = None
    """Also say where this workspace starts."""


class Position(Struct, frozen=True):
    position: int
    time: datetime | None
    """None before the first event."""
    head: int
    start: int = 0


def get_position(context: Context, request: GetPosition) -> Position:
    """Say which position `as_of` stands for, when that was, and where the log ends."""
    log, position = context.services.log, position_at(context, request.as_of)
    start, head = 0, log.head()
    if (name := request.of_workspace) and context.caller.may_enter(name):
        revisions = log.stream(
            Scope(context.caller.organization, name), WORKSPACE.stream(name), head
        )
        start = next((one.position for one in revisions), 0)
    return Position(position, log.time_at(position), head, start)


class GetLag(Value, frozen=True):
    pass


class Lag(Struct, frozen=True):
    head: int
    events: dict[str, int]
    """How many each read model has yet to apply."""


def get_lag(context: Context, request: GetLag) -> Lag:
    """Say how far each read model is behind the log, without catching it up."""
    services = context.services
    cursors = {model.name: model.cursor() for model in services.read_models}
    head = services.log.head()
    return Lag(head, {name: head - cursor for name, cursor in cursors.items()})
