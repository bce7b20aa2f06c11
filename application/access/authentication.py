"""Finding out who holds a token's secret."""

from datetime import datetime

from application.core.context import Context, Services
from application.core.session import Writing
from domain.access import token
from domain.access.token import TOKEN, Bearer, Caller, Secret, Token, TokenRenewed, TokenRevoked
from domain.errors import Unauthenticated
from domain.identity import Hash, digest
from domain.log.envelope import Scope
from domain.runs import run
from domain.runs.run import RUN
from projections.sql.model import FOREVER

NO_WORKSPACE = ""
"""Tokens belong to the organization, and to none of its workspaces."""

REFUSED = "The token is unknown, has expired, or was renewed or revoked."


def authenticate(services: Services, secret: str) -> Bearer:
    """Who holds this token. Only the log is asked, never a model that could lag."""
    if (names := token.names_in(secret)) and (found := load_token(services, *names)):
        hash, now = digest(secret.encode()), services.now()
        if found.awaits(hash):
            found = _complete_renewal(services, names[0], found.id, hash)
        depends_on = found.issued.depends_on
        if (
            found.has_secret(hash)
            and found.is_live(now)
            and (depends_on is None or live_token(services, names[0], depends_on))
            and _attempt_lasts(services, found.issued.caller, now)
        ):
            return token.bearer_of(found)
    raise Unauthenticated(REFUSED)


def live_token(services: Services, organization: str, secret: Secret) -> Token | None:
    """The token, for as long as this secret of it works."""
    found = load_token(services, organization, secret.token)
    is_live = found and found.has_secret(secret.hash) and found.is_live(services.now())
    return found if is_live else None


def _complete_renewal(services: Services, organization: str, id: str, hash: Hash) -> Token:
    """Done at a new secret's first use, so that an answer which is lost locks nobody out."""
    with services.writer.writing():
        found = load_token(services, organization, id)
        assert found
        if not (found.renewal and found.awaits(hash) and found.is_live(services.now())):
            return found
        writing = Writing(Context(services, found.issued.caller), NO_WORKSPACE)
        inherited: tuple[str, ...] = ()
        if replaces := found.renewal.replaces:
            earlier = load_token(services, organization, replaces.token)
            if not (earlier and earlier.has_secret(replaces.hash)):
                raise Unauthenticated(
                    "The token that this one was to replace has since been renewed or revoked. "
                    "The secret that asked for this one still works."
                )
            inherited = earlier.lineage
            writing.append(token.stream(earlier.id), [TokenRevoked()])
        writing.append(token.stream(id), [TokenRenewed(hash=hash, inherited=inherited)])
        renewed = load_token(services, organization, id)
    assert renewed
    return renewed


def load_token(services: Services, organization: str, id: str) -> Token | None:
    at = (Scope(organization, NO_WORKSPACE), token.stream(id), FOREVER)
    if (last := services.log.last(*at)) is None:
        return None
    # Most tokens have one event, which the holder of the writer lock has without a query.
    return TOKEN.fold([last]) if last.version == 1 else services.log.fold(TOKEN, *at)


def _attempt_lasts(services: Services, caller: Caller, now: datetime) -> bool:
    if caller.attempt is None or caller.workspaces is None:
        return True
    scope = Scope(caller.organization, caller.workspaces[0])
    found = services.log.fold(RUN, scope, run.stream(caller.attempt.run), FOREVER)
    return found is not None and found.has_attempt(caller.attempt.attempt, now)
