"""Finding out who holds a token's secret."""

from datetime import datetime

from application.core.context import Context, Services
from application.core.session import Writing
from domain.access import lifecycle, token
from domain.access.token import TOKEN, Bearer, Caller, Secret, Token
from domain.errors import Unauthenticated
from domain.identity import Hash, digest
from domain.log.envelope import Scope
from domain.runs import run
from domain.runs.run import RUN
from projections.sql.model import FOREVER

NO_WORKSPACE = ""
"""Tokens belong to the organization, and to none of its workspaces."""


def authenticate(services: Services, secret: str) -> Bearer:
    """Who holds this token. This reads the log, never a read model that could lag."""
    if (names := token.names_in(secret)) and (found := load_token(services, *names)):
        hash, now = digest(secret.encode()), services.now()
        if found.awaits(hash):
            found = _complete_renewal(services, names[0], found.id, hash)
        depends_on = found.issued.depends_on
        if (
            found.accepts(hash, now)
            and (depends_on is None or live_token(services, names[0], depends_on))
            and _attempt_lasts(services, found.issued.caller, now)
        ):
            return token.bearer_of(found)
    raise Unauthenticated(lifecycle.REFUSED)


def live_token(services: Services, organization: str, secret: Secret) -> Token | None:
    """The token, for as long as this secret of it works."""
    found = load_token(services, organization, secret.token)
    return found if found and found.accepts(secret.hash, services.now()) else None


def _complete_renewal(services: Services, organization: str, id: str, hash: Hash) -> Token:
    """Done at a new secret's first use, so that an answer which is lost locks nobody out."""
    with services.writer.writing():
        found = load_token(services, organization, id)
        assert found
        replaces = found.renewal.replaces if found.renewal else None
        earlier = load_token(services, organization, replaces.token) if replaces else None
        session = Writing(Context(services, found.issued.caller), NO_WORKSPACE)
        for changed, event in lifecycle.complete_renewal(found, hash, earlier, services.now()):
            session.append(token.stream(changed), [event])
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
