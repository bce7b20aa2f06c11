"""Deciding a token's issue, renewal and revocation. Its events and state are in `token.py`."""

from datetime import datetime
from typing import NamedTuple

from domain.access.token import (
    Bearer,
    Caller,
    RenewalStarted,
    Secret,
    Token,
    TokenChange,
    TokenIssued,
    TokenRenewed,
    TokenRevoked,
)
from domain.errors import Forbidden, Invalid, NotFound, Unauthenticated
from domain.identity import Hash

REFUSED = "The token is unknown, has expired, or was renewed or revoked."


class Presented(NamedTuple):
    """A secret that a caller sent, by its hash, and the token that it names, if there is one."""

    hash: Hash
    token: Token | None


def issue(
    caller: Caller, holder: Caller, hash: Hash, expires_at: datetime | None, now: datetime
) -> list[TokenIssued]:
    """A token reaches no more workspaces than its issuer's, and does not outlive it."""
    if not caller.covers(holder):
        raise Forbidden("A token cannot issue one that reaches more workspaces than itself.")
    if expires_at and expires_at <= now:
        raise Invalid(f"`expires_at` is {expires_at.isoformat()}, which has passed.")
    issuer = caller.token if isinstance(caller, Bearer) else None
    latest = issuer.issued.expires_at if issuer else None
    if expires_at and latest and expires_at > latest:
        raise Forbidden(
            f"A token cannot issue one that outlives it, and yours expires at {latest.isoformat()}."
            " Ask for an earlier expiry, or for none to get that one."
        )
    issued = TokenIssued(
        hash=hash,
        caller=holder,
        expires_at=expires_at or latest,
        depends_on=issuer.secret if issuer and holder.attempt else None,
        shares_conversations=False,
    )
    return [issued]


def start_renewal(
    own: Presented, new_hash: Hash, replaces: Presented | None, now: datetime
) -> list[RenewalStarted]:
    """Give a token a second secret. `own` is checked again, as it may have just been revoked."""
    if not (own.token and own.token.accepts(own.hash, now)):
        raise Unauthenticated(REFUSED)
    earlier = None if replaces is None else _replaceable(own.token, replaces)
    return [RenewalStarted(hash=new_hash, replaces=earlier)]


def _replaceable(own: Token, replaces: Presented) -> Secret:
    """Holding a token's secret is the only proof of a right to its conversations."""
    earlier, subject = replaces.token, own.issued.caller.subject
    if not (earlier and earlier.has_secret(replaces.hash)):
        raise Invalid("The token to replace is unknown, or was renewed or revoked.")
    if earlier.id == own.id:
        raise Invalid("The token to replace is the one that is calling. Call with the new one.")
    if earlier.issued.caller.attempt or earlier.issued.caller.subject != subject:
        raise Invalid(f"The token to replace is not one of your subject, {subject!r}.")
    return earlier.secret


def complete_renewal(
    token: Token, hash: Hash, earlier: Token | None, now: datetime
) -> list[tuple[str, TokenChange]]:
    """Switch to the new secret, and revoke the `earlier` token that the renewal replaces.

    Each event comes with the id of the token that it happens to.
    """
    if not (token.renewal and token.awaits(hash) and token.is_live(now)):
        return []
    if (replaces := token.renewal.replaces) is None:
        return [(token.id, TokenRenewed(hash=hash))]
    if not (earlier and earlier.has_secret(replaces.hash)):
        raise Unauthenticated(
            "The token that this one was to replace has since been renewed or revoked. "
            "The secret that asked for this one still works."
        )
    renewed = TokenRenewed(hash=hash, inherited=earlier.lineage)
    return [(earlier.id, TokenRevoked()), (token.id, renewed)]


def revoke(caller: Caller, id: str, token: Token | None) -> list[TokenRevoked]:
    if not (token and manages(caller, token)):
        raise NotFound("token", id)
    return [] if token.revoked_at else [TokenRevoked()]


def manages(caller: Caller, token: Token) -> bool:
    """A caller lists and revokes the tokens that it could have issued, except those of attempts."""
    holder = token.issued.caller
    return not holder.attempt and caller.covers(holder)
