"""A person's conversation with a manager, a station or a planner. Only they may read its record.

The log has a stub for each record, with no name in it. The record is a blob in a scope of its
own, which is reached only through a conversation.

A conversation belongs to the token that opened it. A subject is not enough, because an
administrator can issue a token in any subject.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from domain.access.token import SHARED, Bearer, Caller
from domain.identity import Hash, short_id
from domain.log.envelope import Event, Recorded, Scope
from domain.runs.events import Revision

ACTOR = "private"
_PREFIX = "private/"
_STORE_OWNER = "owner"
"""In place of a token's id, which is hexadecimal."""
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


def indexes(key: str, caller: Caller) -> list[str]:
    """The streams that have the openings of the caller's conversations. New ones go in the first.

    Without the key, a name does not lead to them. Each token has its own, or another token in the
    subject could open a conversation and learn from the feed which stubs are that person's.
    """
    lineage = caller.token.lineage if isinstance(caller, Bearer) else (_STORE_OWNER,)
    owners = ([caller.subject] if id == SHARED else [caller.subject, id] for id in lineage)
    return [f"{_PREFIX}{short_id(key, *owner, length=26)}" for owner in owners]


def stream(opening: Hash) -> str:
    """The stream of a conversation's inputs. The hash is salted, so the name reveals nothing."""
    return f"{_PREFIX}{opening}"


def private(scope: Scope) -> Scope:
    return Scope(scope.organization, f"{scope.workspace}/private")


def blob_scope(recorded: Recorded[Event]) -> Scope:
    return private(recorded.scope) if recorded.stream.startswith(_PREFIX) else recorded.scope
