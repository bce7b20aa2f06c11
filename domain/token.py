"""Who is calling, and what their role lets them do."""

from datetime import datetime
from enum import StrEnum
from hmac import compare_digest

from msgspec import Struct
from msgspec.structs import replace

from domain.identity import Hash, digest
from domain.log import Decider, Event, Recorded

_PREFIX = "satchel_"
_ID, _SECRET = 16, 48
RANDOM_BYTES = (_ID + _SECRET) // 2


class Role(StrEnum):
    ADMIN = "admin"
    EDITOR = "editor"
    HARNESS = "harness"
    AUDITOR = "auditor"
    ATTEMPT = "attempt"


class AttemptOf(Struct, frozen=True):
    """The one participant that an attempt's token acts as."""

    run: str
    attempt: str
    agent: str
    role: str


class Caller(Struct, frozen=True):
    organization: str
    subject: str
    role: Role = Role.ADMIN
    workspaces: tuple[str, ...] | None = None
    """None means all of them."""
    attempt: AttemptOf | None = None

    def may_enter(self, workspace: str) -> bool:
        return self.workspaces is None or workspace in self.workspaces

    def covers(self, other: "Caller") -> bool:
        """Whether this caller is allowed into every workspace that the other is."""
        if self.workspaces is None or other.workspaces is None:
            return self.workspaces is None
        return set(other.workspaces) <= set(self.workspaces)


class TokenIssued(Event, frozen=True, tag="token.issued.v1"):
    hash: Hash
    caller: Caller
    expires_at: datetime | None = None


class TokenRevoked(Event, frozen=True, tag="token.revoked.v1"):
    pass


TokenEvent = TokenIssued | TokenRevoked


class Token(Struct, frozen=True):
    id: str
    issued: TokenIssued
    issued_at: datetime
    revoked_at: datetime | None = None

    def admits(self, secret: str, now: datetime) -> bool:
        expired = self.issued.expires_at is not None and self.issued.expires_at <= now
        matches = compare_digest(self.issued.hash, digest(secret.encode()))
        return matches and not expired and self.revoked_at is None


def evolve(token: Token | None, recorded: Recorded[TokenEvent]) -> Token | None:
    if isinstance(recorded.event, TokenIssued):
        return Token(recorded.subject, recorded.event, recorded.time)
    return token and replace(token, revoked_at=recorded.time)


TOKEN: Decider[Token | None, TokenEvent] = Decider(None, evolve)


def stream(id: str) -> str:
    return f"token/{id}"


def mint(organization: str, randomness: bytes) -> str:
    """A token's text. It names its organization and id, so that checking it needs no index."""
    return f"{_PREFIX}{randomness.hex()}{organization.encode().hex()}"


def names_in(secret: str) -> tuple[str, str] | None:
    """The organization and the id that a token claims."""
    body = secret.removeprefix(_PREFIX)
    try:
        organization = bytes.fromhex(body)[RANDOM_BYTES:].decode("ascii")
    except ValueError:
        return None
    return (organization, body[:_ID]) if organization.isprintable() else None
