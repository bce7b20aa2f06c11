"""One dispatch of a participant, and the token that lives as long as it does."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from application.access.tokens import issue
from application.core.context import Context, NeverStored, Request, Written
from application.core.session import writing
from application.runs.participants import OfParticipant, run_of
from application.runs.run_config import RunConfig
from domain.access.token import AttemptOf, Caller, Role
from domain.entities import grants
from domain.errors import NotFound
from domain.identity import Id, short_id
from domain.log.lease import Lease
from domain.runs import run
from domain.runs.events import AttemptEnded, AttemptRenewed, AttemptStarted
from domain.values import Seconds


class StartAttempt(OfParticipant, frozen=True):
    lease_seconds: Seconds = 300


class Capabilities(Struct, frozen=True):
    knowledge_search: Annotated[Any, Meta(extra_json_schema={"type": "boolean"})] = False
    """Only `true` grants it. A runner has to bear with whatever else a server may say."""


class StartedAttempt(Struct, frozen=True):
    id: str
    token: Annotated[str, NeverStored()]
    expires_at: datetime
    position: int
    capabilities: Capabilities = Capabilities()


def start_attempt(context: Context, request: StartAttempt) -> StartedAttempt:
    """Dispatch a participant. Its token dies with the attempt, or when the lease runs out."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        found.require_live(session.time)
        run_config = RunConfig.of(session, found)
        may_search = not grants.tool_denial(
            run_config.station.grants, run_config.policy, grants.SEARCH_TOOL
        )
        id = f"att-{short_id(found.id, session.position, length=10)}"
        started = AttemptStarted(id, request.agent, request.role, request.lease_seconds)
        session.append(run.stream(found.id), [started])
        expires_at = Lease(request.lease_seconds, session.time).expires_at
        acts_as = AttemptOf(found.id, id, request.agent, request.role)
        organization, subject = context.caller.organization, f"agent:{request.agent}"
        issued = issue(
            context, Caller(organization, subject, Role.ATTEMPT, (request.workspace,), acts_as)
        )
    expires_at = min(expires_at, issued.expires_at or expires_at)
    return StartedAttempt(id, issued.token, expires_at, issued.position, Capabilities(may_search))


class OfAttempt(Request, frozen=True):
    run: Id
    attempt: Id


def renew_attempt(context: Context, request: OfAttempt) -> Written:
    """Start an attempt's lease afresh. One that has run out stays dead."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        found.require_live(session.time)
        if not found.has_attempt(request.attempt, session.time):
            raise NotFound("live attempt", request.attempt)
        session.append(run.stream(request.run), [AttemptRenewed(request.attempt)])
    return Written(session.position)


def end_attempt(context: Context, request: OfAttempt) -> Written:
    """End an attempt, and with it its token."""
    with writing(context, request) as session:
        if request.attempt in run_of(context, session, request.run).attempts:
            session.append(run.stream(request.run), [AttemptEnded(request.attempt)])
    return Written(session.position)
