"""Issuing, listing, renewing and revoking tokens."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Struct

from application.access.authentication import NO_WORKSPACE, REFUSED, live_token, load_token
from application.core.context import AsOf, Context, NeverStored, Services, Written
from application.core.session import Reading, Writing
from domain.access import token
from domain.access.token import (
    TOKEN,
    Bearer,
    Caller,
    RenewalStarted,
    Role,
    Secret,
    Token,
    TokenIssued,
    TokenRevoked,
)
from domain.errors import Forbidden, Invalid, NotFound, Unauthenticated
from domain.identity import Id, digest
from domain.values import Moment, Name, Value
from projections.sql.catalog import Catalog


class CreateToken(Value, frozen=True):
    role: Literal["admin", "editor", "harness", "auditor"]
    subject: Name | None = None
    """Who acts with it. By default, a name that no other token has."""
    workspaces: tuple[Id, ...] | None = None
    expires_at: Moment | None = None
    """By default, and at the latest, when the caller's own token does."""


class CreatedToken(Struct, frozen=True):
    id: str
    token: Annotated[str, NeverStored()]
    """Shown only here. The store keeps its hash."""
    position: int
    expires_at: datetime | None = None


def create_token(context: Context, request: CreateToken) -> CreatedToken:
    """Issue a token, for no more workspaces and no longer than the caller's own."""
    subject = request.subject or f"{request.role}-{context.services.entropy(4).hex()}"
    holder = Caller(context.caller.organization, subject, Role(request.role), request.workspaces)
    if not context.caller.covers(holder):
        raise Forbidden("A token cannot issue one that reaches more workspaces than itself.")
    if request.expires_at and request.expires_at <= context.services.now():
        raise Invalid(f"`expires_at` is {request.expires_at.isoformat()}, which has passed.")
    with context.services.writer.writing():
        return issue(context, holder, request.expires_at)


def issue(context: Context, holder: Caller, expires_at: datetime | None = None) -> CreatedToken:
    """Every token is issued here, so that none can outlive the one that issued it."""
    caller, entropy = context.caller, context.services.entropy
    issuer = caller.token if isinstance(caller, Bearer) else None
    latest = issuer.issued.expires_at if issuer else None
    if expires_at and latest and expires_at > latest:
        raise Forbidden(
            f"A token cannot issue one that outlives it, and yours expires at {latest.isoformat()}."
            " Ask for an earlier expiry, or for none to get that one."
        )
    id = entropy(token.ID_BYTES).hex()
    secret = token.mint(holder.organization, id, entropy(token.SECRET_BYTES))
    issued = TokenIssued(
        hash=digest(secret.encode()),
        caller=holder,
        expires_at=expires_at or latest,
        depends_on=issuer.secret if issuer and holder.attempt else None,
        shares_conversations=False,
    )
    organization = Writing(context, NO_WORKSPACE)
    organization.append(token.stream(id), [issued])
    return CreatedToken(id, secret, organization.position, issued.expires_at)


class RenewToken(Value, frozen=True):
    replaces: str | None = None
    """An earlier token of the same subject, which may have expired. It is revoked, and its
    conversations pass to this one."""


def renew_token(context: Context, request: RenewToken) -> CreatedToken:
    """Give the caller's token a new secret. The old one ends when the new one is first used.

    The token keeps its id, rights, expiry and conversations.
    """
    caller, services = context.caller, context.services
    if not isinstance(caller, Bearer):
        raise Invalid(
            "The store's owner has no token to renew. Set SATCHEL_SERVER and SATCHEL_TOKEN."
        )
    own = caller.token
    secret = token.mint(caller.organization, own.id, services.entropy(token.SECRET_BYTES))
    with services.writer.writing():
        if not live_token(services, caller.organization, own.secret):
            raise Unauthenticated(REFUSED)
        replaces = (
            None if request.replaces is None else _earlier(services, caller, request.replaces)
        )
        organization = Writing(context, NO_WORKSPACE)
        organization.append(
            token.stream(own.id), [RenewalStarted(hash=digest(secret.encode()), replaces=replaces)]
        )
    return CreatedToken(own.id, secret, organization.position, own.issued.expires_at)


def _earlier(services: Services, caller: Bearer, secret: str) -> Secret:
    """Holding a token's secret is the only proof of a right to its conversations."""
    names = token.names_in(secret)
    found = load_token(services, caller.organization, names[1]) if names else None
    if not (found and found.has_secret(digest(secret.encode()))):
        raise Invalid("The token to replace is unknown, or was renewed or revoked.")
    if found.id == caller.token.id:
        raise Invalid("The token to replace is the one that is calling. Call with the new one.")
    if found.issued.caller.attempt or found.issued.caller.subject != caller.subject:
        raise Invalid(f"The token to replace is not one of your subject, {caller.subject!r}.")
    return found.secret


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
    ids = context.services.read_models[Catalog].subjects(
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
    """Make a token useless, at once and on every server, with its sign-ins and its attempts."""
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
