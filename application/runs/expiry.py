"""Leases run out with no event. Readers allow for that, and a server records it."""

from datetime import datetime

from application.core.context import Context, Request, Services
from application.core.session import Reading, writing
from domain.access.token import Caller
from domain.log.lease import CLOCK_SKEW
from domain.runs import run, starting
from domain.runs.run import RUN, Run
from projections.sql.ledger import Ledger

ACTOR = "satchel"


def lapsed(session: Reading) -> dict[str, datetime]:
    """When the lease ran out, of each run that has expired with no end on record."""
    runs = (session.load(RUN, run.stream(id)) for id in session.ledger.leased())
    ends = ((one.id, one.ending(session.time)) for one in runs if one)
    return {id: end.expired_at for id, end in ends if end and end.expired_at}


def record_expiries(services: Services) -> None:
    """A consumer of events learns of an expiry only so."""
    for scope, id in services.read_models[Ledger].leased(services.log.head()):
        context = Context(services, Caller(scope.organization, ACTOR))
        if _long_expired(Reading(context, scope.workspace), id):
            with writing(context, Request(workspace=scope.workspace)) as session:
                if found := _long_expired(session, id):
                    session.append(run.stream(id), starting.expire(found, session.time))


def _long_expired(session: Reading, id: str) -> Run | None:
    """The run, if its lease ran out longer ago than two servers' clocks may differ."""
    found = session.load(RUN, run.stream(id))
    is_over = found and found.lease and found.lease.expires_at + CLOCK_SKEW < session.time
    return found if is_over else None
