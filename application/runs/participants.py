"""Which run a request is about, and as which of its participants the caller may act."""

from typing import NamedTuple

from application.core.context import Context, Request
from application.core.session import Reading
from domain.errors import Forbidden, NotFound
from domain.identity import DEFAULT, Id
from domain.runs import run
from domain.runs.run import RUN, WORKER_ROLE, Run


class OfParticipant(Request, frozen=True, kw_only=True):
    """An attempt's token names its own participant, and need not say so."""

    run: Id
    agent: Id = DEFAULT
    role: Id = WORKER_ROLE


class Participant(NamedTuple):
    run: str
    agent: str
    role: str


def participant(context: Context, run: str, agent: str, role: str) -> Participant:
    if (attempt := context.caller.attempt) is None:
        return Participant(run, agent, role)
    if run != attempt.run:
        raise NotFound("run", run)
    if agent not in (DEFAULT, attempt.agent) or role not in (WORKER_ROLE, attempt.role):
        raise Forbidden(f"This token acts only as {attempt.agent!r} in the role {attempt.role!r}.")
    return Participant(run, attempt.agent, attempt.role)


def participant_in(context: Context, request: OfParticipant) -> Participant:
    return participant(context, request.run, request.agent, request.role)


def run_of(context: Context, session: Reading, id: str) -> Run:
    attempt = context.caller.attempt
    found = None if attempt and attempt.run != id else session.load(RUN, run.stream(id))
    if found is None:
        raise NotFound("run", id)
    return found
