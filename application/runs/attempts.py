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
from domain.identity import Id
from domain.log.lease import Lease
from domain.runs import attempts, run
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
        [started] = attempts.start(
            found,
            agent=request.agent,
            role=request.role,
            lease_seconds=request.lease_seconds,
            position=session.position,
            now=session.time,
        )
        may_search = not RunConfig.of(session, found).tool_denial(grants.SEARCH_TOOL)
        session.append(run.stream(found.id), [started])
        holder = Caller(
            organization=context.caller.organization,
            subject=f"agent:{started.agent}",
            role=Role.ATTEMPT,
            workspaces=(request.workspace,),
            attempt=AttemptOf(
                run=found.id, attempt=started.attempt, agent=started.agent, role=started.role
            ),
        )
        issued = issue(context, holder)
    lease_ends = Lease(started.lease_seconds, session.time).expires_at
    return StartedAttempt(
        id=started.attempt,
        token=issued.token,
        expires_at=min(lease_ends, issued.expires_at or lease_ends),
        position=issued.position,
        capabilities=Capabilities(may_search),
    )


class OfAttempt(Request, frozen=True):
    run: Id
    attempt: Id


def renew_attempt(context: Context, request: OfAttempt) -> Written:
    """Start an attempt's lease afresh. One that has run out stays dead."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        session.append(run.stream(found.id), attempts.renew(found, request.attempt, session.time))
    return Written(session.position)


def end_attempt(context: Context, request: OfAttempt) -> Written:
    """End an attempt, and with it its token."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        session.append(run.stream(found.id), attempts.end(found, request.attempt))
    return Written(session.position)
