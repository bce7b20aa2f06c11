"""Issuing, listing, revoking and checking tokens."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from application.context import AsOf, Context, Services, Written
from application.workspace import Reading, Writing
from domain import run, token
from domain.errors import Forbidden, Invalid, NotFound, Unauthenticated
from domain.identity import Id, digest
from domain.log import Scope
from domain.run import RUN
from domain.token import TOKEN, Caller, Role, Token, TokenIssued, TokenRevoked
from domain.values import Moment, Name, Value
from projections.sql_model import FOREVER

NO_WORKSPACE = ""
"""Tokens belong to the organization, and to none of its workspaces."""


class CreateToken(Value, frozen=True):
    role: Literal["admin", "editor", "harness", "auditor"]
    subject: Name | None = None
    """Who acts with it. By default, a name that no other token has."""
    workspaces: tuple[Id, ...] | None = None
    expires_at: Moment | None = None


class CreatedToken(Struct, frozen=True):
    id: str
    token: str
    """Shown only here. The store keeps its hash."""
    position: int


def create_token(context: Context, request: CreateToken) -> CreatedToken:
    """Issue a token, for no more workspaces than the caller's own."""
    subject = request.subject or f"{request.role}-{context.services.entropy(4).hex()}"
    holder = Caller(context.caller.organization, subject, Role(request.role), request.workspaces)
    if not context.caller.covers(holder):
        raise Forbidden("A token cannot issue one that reaches more workspaces than itself.")
    if request.expires_at and request.expires_at <= context.services.now():
        raise Invalid(f"`expires_at` is {request.expires_at.isoformat()}, which has passed.")
    with context.services.writer.writing():
        return issue(context, holder, request.expires_at)


def issue(context: Context, holder: Caller, expires_at: datetime | None = None) -> CreatedToken:
    secret = token.mint(holder.organization, context.services.entropy(token.RANDOM_BYTES))
    names, organization = token.names_in(secret), Writing(context, NO_WORKSPACE)
    assert names
    organization.append(
        token.stream(names[1]), [TokenIssued(digest(secret.encode()), holder, expires_at)]
    )
    return CreatedToken(names[1], secret, organization.position)


class ListTokens(Value, frozen=True):
    as_of: AsOf = None


class TokenSummary(Struct, frozen=True):
    id: str
    subject: str
    role: Role
    workspaces: tuple[str, ...] | None
    issued_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class Tokens(Struct, frozen=True):
    items: tuple[TokenSummary, ...]


def list_tokens(context: Context, request: ListTokens) -> Tokens:
    """List the tokens that the caller could have issued. Those of attempts show in their runs."""
    organization = Reading(context, NO_WORKSPACE, request.as_of)
    ids = context.services.catalog.subjects(
        context.caller.organization, organization.position, "token"
    )
    found = filter(None, (_managed(context, organization, id) for id in ids))
    return Tokens(tuple(map(_summary, found)))


def _summary(one: Token) -> TokenSummary:
    holder, expires_at = one.issued.caller, one.issued.expires_at
    return TokenSummary(
        one.id,
        holder.subject,
        holder.role,
        holder.workspaces,
        one.issued_at,
        expires_at,
        one.revoked_at,
    )


class RevokeToken(Value, frozen=True):
    id: Id


def revoke_token(context: Context, request: RevokeToken) -> Written:
    """Make a token useless, at once and on every server."""
    with context.services.writer.writing():
        organization = Writing(context, NO_WORKSPACE)
        if (found := _managed(context, organization, request.id)) is None:
            raise NotFound("token", request.id)
        organization.append(token.stream(found.id), [] if found.revoked_at else [TokenRevoked()])
    return Written(organization.position)


def _managed(context: Context, organization: Reading, id: str) -> Token | None:
    found = organization.load(TOKEN, token.stream(id))
    holder = found.issued.caller if found else None
    return found if holder and not holder.attempt and context.caller.covers(holder) else None


def authenticate(services: Services, secret: str) -> Caller:
    """Who holds this token. Only the log is asked, never a model that could lag."""
    if names := token.names_in(secret):
        log, now = services.log, services.now()
        # A token that has not been revoked has only the one event.
        last = log.last(Scope(names[0], NO_WORKSPACE), token.stream(names[1]), FOREVER)
        found = TOKEN.fold([last] if last else [])
        if (
            found
            and found.admits(secret, now)
            and _attempt_lasts(services, found.issued.caller, now)
        ):
            return found.issued.caller
    raise Unauthenticated("The token is unknown, has expired or was revoked.")


def _attempt_lasts(services: Services, caller: Caller, now: datetime) -> bool:
    if caller.attempt is None or caller.workspaces is None:
        return True
    scope = Scope(caller.organization, caller.workspaces[0])
    found = RUN.fold(services.log.stream(scope, run.stream(caller.attempt.run), FOREVER))
    return found is not None and found.has_attempt(caller.attempt.attempt, now)
