"""One dispatch of a participant, and the token that lives as long as it does."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from application.context import Context, NeverStored, Request, Written
from application.participants import OfParticipant, run_of
from application.setting import Setting
from application.tokens import issue
from application.workspace import writing
from domain import grants, run
from domain.errors import NotFound
from domain.identity import Id, short_id
from domain.lease import Lease
from domain.run_events import AttemptEnded, AttemptRenewed, AttemptStarted
from domain.token import AttemptOf, Caller, Role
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
    with writing(context, request) as workspace:
        found = run_of(context, workspace, request.run)
        found.require_live(workspace.time)
        setting = Setting.of(workspace, found)
        may_search = not grants.tool_denial(
            setting.station.grants, setting.policy, grants.SEARCH_TOOL
        )
        id = f"att-{short_id(found.id, workspace.position, length=10)}"
        started = AttemptStarted(id, request.agent, request.role, request.lease_seconds)
        workspace.append(run.stream(found.id), [started])
        expires_at = Lease(request.lease_seconds, workspace.time).expires_at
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
    with writing(context, request) as workspace:
        found = run_of(context, workspace, request.run)
        found.require_live(workspace.time)
        if not found.has_attempt(request.attempt, workspace.time):
            raise NotFound("live attempt", request.attempt)
        workspace.append(run.stream(request.run), [AttemptRenewed(request.attempt)])
    return Written(workspace.position)


def end_attempt(context: Context, request: OfAttempt) -> Written:
    """End an attempt, and with it its token."""
    with writing(context, request) as workspace:
        if request.attempt in run_of(context, workspace, request.run).attempts:
            workspace.append(run.stream(request.run), [AttemptEnded(request.attempt)])
    return Written(workspace.position)
