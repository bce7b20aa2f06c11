"""A person's talk with a manager, a station or a planner. Only they may read its record.

The log has a stub for each record, with no name in it. The record is a blob in a scope of its
own, which nothing but a conversation can lead to.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from domain.identity import Hash, short_id
from domain.log import Event, Recorded, Scope
from domain.run_events import Revision

ACTOR = "private"
_PREFIX = "private/"
KEY = f"{_PREFIX}key"
"""The stream of one record: the workspace's secret, by which its indexes are named."""

Partner = Literal["manager", "station", "planning"]


class PrivateRecorded(Event, frozen=True, tag="private.recorded.v1"):
    record: Hash


class Opened(Struct, frozen=True):
    id: str
    kind: Partner
    about: str | None
    """The station, or the work order."""


class ReplyInput(Struct, frozen=True):
    """A request as it was about to be sent. Each fallback has one of its own."""

    reply: str
    step: int
    model: str
    fallback: bool
    request_hash: Hash
    size_bytes: int
    estimated_tokens: int
    messages: int | None
    dropped_messages: int
    memory: tuple[Revision, ...]
    position: int
    time: datetime


def index(key: str, owner: str) -> str:
    """Has each conversation's opening. Without the key, a name does not lead to it."""
    return f"{_PREFIX}{short_id(key, owner, length=26)}"


def stream(opening: Hash) -> str:
    """Has the inputs. The hash of an opening is salted, so this name says nothing."""
    return f"{_PREFIX}{opening}"


def private(scope: Scope) -> Scope:
    return Scope(scope.organization, f"{scope.workspace}/private")


def blob_scope(recorded: Recorded[Event]) -> Scope:
    return private(recorded.scope) if recorded.stream.startswith(_PREFIX) else recorded.scope
