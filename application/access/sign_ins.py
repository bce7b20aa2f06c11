"""Sign-ins to the console. Each has a secret of its own, which the API does not take.

They are kept in the log, so they hold on every server and across restarts. Checking one reads only
its own stream and its token's, so an auditor can sign in when the rest of the store is damaged.
"""

from datetime import timedelta

from application.access.authentication import NO_WORKSPACE, live_token
from application.core.context import Services
from domain.access import token
from domain.access.token import Bearer, SignedIn, SignedOut
from domain.errors import Unauthenticated
from domain.identity import digest
from domain.log.envelope import Recorded, Scope
from projections.sql.model import FOREVER

LIFETIME = timedelta(hours=12)
ENDED = "Your sign-in has ended. Sign in again."
_PREFIX = "signin_"


def sign_in(services: Services, bearer: Bearer) -> str:
    """Start a sign-in and return its secret. The store keeps only the hash."""
    id, now = services.entropy(token.ID_BYTES).hex(), services.now()
    secret = token.mint(bearer.organization, id, services.entropy(token.SECRET_BYTES), _PREFIX)
    signed_in = SignedIn(
        hash=digest(secret.encode()), depends_on=bearer.token.secret, expires_at=now + LIFETIME
    )
    scope = Scope(bearer.organization, NO_WORKSPACE)
    with services.writer.writing():
        services.writer.append(scope, token.sign_in_stream(id), [signed_in], bearer.subject, now)
    return secret


def signed_in_as(services: Services, secret: str) -> Bearer:
    """Who is signed in with this secret. A sign-in ends with the token's secret that made it."""
    found = _current(services, secret)
    if found and (held := live_token(services, found.organization, found.event.depends_on)):
        return token.bearer_of(held)
    raise Unauthenticated(ENDED)


def sign_out(services: Services, secret: str) -> None:
    """End this sign-in, if it has not ended. The token and its other sign-ins go on."""
    if _current(services, secret):  # an unknown cookie must not be able to take the lock
        with services.writer.writing():
            if found := _current(services, secret):
                now = services.now()
                services.writer.append(found.scope, found.stream, [SignedOut()], found.actor, now)


def _current(services: Services, secret: str) -> Recorded[SignedIn] | None:
    if (names := token.names_in(secret, _PREFIX)) is None:
        return None
    organization, id = names
    last = services.log.last(Scope(organization, NO_WORKSPACE), token.sign_in_stream(id), FOREVER)
    is_current = (
        last
        and isinstance(last.event, SignedIn)
        and last.event.hash == digest(secret.encode())
        and services.now() < last.event.expires_at
    )
    return last if is_current else None
