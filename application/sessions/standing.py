"""Keeping a session in a live run: opening it, going on after it is superseded, and ending it."""

from typing import Annotated

from msgspec import Meta

from application.core.context import Context, Request, Written
from application.core.session import Reading, Writing, reading, writing
from application.packs.tasks import provide_workflow
from application.runs.changes import changes_under, facts_of
from application.runs.checkpoints import make_checkpoint
from application.runs.participants import Participant, run_of
from application.runs.starting import StartRun, knowledge_lacking, start_within
from domain.entities.card import CARD, Card
from domain.errors import Conflict, NotFound, Unavailable
from domain.identity import Id
from domain.runs import checkpoints, run
from domain.runs.checkpoints import Check
from domain.runs.run import WORKER_ROLE
from domain.runs.starting import Start
from domain.sessions import session as sessions
from domain.sessions.events import Resumed
from domain.sessions.session import SESSION, Session

SESSION_ENDED = "session_ended"


class InSession(Request, frozen=True, kw_only=True):
    session: Id
    repository: Id
    editor: Id
    subagent: Id | None = None
    call: Id
    """Names this call. If it is made again, it records nothing more and has the same answer."""
    within_seconds: Annotated[float, Meta(ge=0, le=86_400)] | None = None
    """How long the caller will wait. An answer that takes longer is not recorded as given."""

    @property
    def stream(self) -> str:
        return sessions.stream(self.session)

    def participant(self, run: str) -> Participant:
        role = sessions.SUBAGENT_ROLE if self.subagent else WORKER_ROLE
        return Participant(run, self.subagent or self.editor, role)


class Patience:
    """How long the caller of a request that begins now will wait for its answer."""

    def __init__(self, context: Context, request: InSession) -> None:
        self._now, self._seconds = context.services.now, request.within_seconds
        self._began = self._now()

    def require(self) -> None:
        if (
            self._seconds is not None
            and (self._now() - self._began).total_seconds() > self._seconds
        ):
            raise Unavailable("The answer came too late for the editor, and was not recorded.")


def state_of(session: Reading, request: InSession) -> Session:
    return session.load(SESSION, request.stream)


def go_on(context: Context, request: InSession, at: str, title: str = "") -> Session:
    """Make a checkpoint and, if the session has no live run after it, start the next.

    A session that has changes to tell of is returned even if no run can start, as when paused.
    """
    with writing(context.aside(), request) as session:
        if (state := state_of(session, request)).run:
            found = run_of(context, session, state.run)
            is_live = not found.ending(session.time)
            if is_live and make_checkpoint(context, session, found, Check(at=at)).is_current:
                return state
            session.append(request.stream, sessions.outdate(state, changes_under(session, found)))
        _provide_card(session, request, title or f"A session in {request.editor}")
        state = state_of(session, request)
    try:
        return _resume(context, request, state)
    except Conflict:
        if state.agent(request.participant(state.run).agent).untold:
            return state
        raise


def _provide_card(session: Writing, request: InSession, title: str) -> None:
    provide_workflow(session, request.repository)
    if session.find(CARD, request.session) is None:
        session.save(CARD, request.session, Card(title=title, workflow=request.repository))


def _resume(context: Context, request: InSession, before: Session) -> Session:
    """The agent's history still holds what earlier runs were given, so the new one watches it."""
    start = StartRun(request.session, workspace=request.workspace)
    if missing := knowledge_lacking(context, start):
        raise Conflict(f"The session's station requires knowledge: {', '.join(missing)}.")
    with writing(context.aside(), request) as session:
        if (state := state_of(session, request)).run != before.run:
            return state
        earlier = run_of(context, session, state.run) if state.run else None
        if earlier:
            session.append(request.stream, sessions.outdate(state, changes_under(session, earlier)))
        asked = Start(
            lease_seconds=sessions.LEASE_SECONDS, session=request.session, follows=state.run or None
        )
        started = start_within(context, session, start, (), asked)
        if earlier:
            watches = earlier.watches.renewed(session.position)
            session.append(run.stream(started.id), run.watch(started, watches))
        session.append(request.stream, [Resumed(started.id, request.editor)])
        return state_of(session, request)


class EndSession(Request, frozen=True):
    session: Id


def end_session(context: Context, request: EndSession) -> Written:
    """End a session's run. If the session is taken up again, it goes on in a new one."""
    if not reading(context, request).last(stream := sessions.stream(request.session)):
        raise NotFound("session", request.session)
    with writing(context, request) as session:
        found = run_of(context, session, session.load(SESSION, stream).run)
        if not found.ending(session.time):
            facts = facts_of(context, session, found)
            ended = checkpoints.finish(found, "completed", SESSION_ENDED, facts)
            session.append(run.stream(found.id), ended)
    return Written(session.position)
