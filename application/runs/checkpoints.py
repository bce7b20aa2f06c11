"""Asking whether a run may go on, and the commands that make a checkpoint of their own."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from application.core.context import Context, Request
from application.core.masking import masked
from application.core.session import Writing, writing
from application.runs.changes import facts_of
from application.runs.disclosure import as_seen
from application.runs.participants import participant, run_of
from application.runs.status import RunState, state_of
from domain.entities import grants
from domain.entities.card import CARD, Handoff, ticked
from domain.entities.configuration import WORKFLOW
from domain.identity import DEFAULT, Id
from domain.runs import checkpoints, run, verdict
from domain.runs.checkpoints import Check
from domain.runs.events import Published, RunEvent, Verdict
from domain.runs.run import WORKER_ROLE, Run
from domain.runs.verdict import Standing
from domain.runs.watch import Change
from domain.values import Name, Title


class Judgment(Struct, frozen=True):
    verdict: Verdict
    changes: tuple[Change, ...]
    reason: str | None
    """Why it was denied."""
    position: int
    omitted_changes: int = 0
    """Those too many to name, and those that the caller may not see."""


def make_checkpoint(context: Context, session: Writing, found: Run, asked: Check) -> Standing:
    """Check a run and record the verdict, in one step under the writer lock."""
    events = checkpoints.check(found, asked, facts_of(context, session, found))
    return _record(session, found, events)


def _record(session: Writing, found: Run, events: Sequence[RunEvent]) -> Standing:
    session.append(run.stream(found.id), events)
    return verdict.after(found, events)


def _answer(session: Writing, standing: Standing) -> Judgment:
    return Judgment(
        verdict=standing.verdict,
        changes=standing.changes,
        reason=standing.denial,
        position=session.position,
        omitted_changes=standing.omitted_changes,
    )


class Checkpoint(Request, frozen=True):
    run: Id
    at: Id = "after_answer"
    tools: tuple[Name, ...] | None = None
    """The tools now on offer to the participant."""
    tool: Name | None = None
    action: Name | None = None
    agent: Id = DEFAULT
    """With `role`, whose `tools` they are. An attempt's token need not say."""
    role: Id = WORKER_ROLE


def checkpoint(context: Context, request: Checkpoint) -> Judgment:
    """Say whether what the run read still holds, and whether a tool or action is granted."""
    who = participant(context, request.run, request.agent, request.role)
    offer = checkpoints.offer_of(who.agent, who.role, request.tools)
    asked = Check(at=request.at, tool=request.tool, action=request.action, offer=offer)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        standing = make_checkpoint(context, session, found, asked)
        return as_seen(context, session, found, _answer(session, standing))


class Publish(Request, frozen=True):
    run: Id
    action: Name = "draft_pull_request"
    commit: Id | None = None
    pull_request: Id | None = None


def publish(context: Context, request: Publish) -> Judgment:
    """Record a commit or a draft pull request, if the run is current and the station may."""
    published = Published(request.action, request.commit, request.pull_request)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        events = checkpoints.publish(found, published, facts_of(context, session, found))
        return _answer(session, _record(session, found, events))


class HandOff(Request, frozen=True):
    run: Id
    workflow: Id
    goal: str
    evidence: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()


def hand_off(context: Context, request: HandOff) -> Judgment:
    """Move the card to another workflow along a declared route, and complete the run."""
    asked = Check(at="before_end", action=grants.HANDOFF, route=request.workflow)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        standing = make_checkpoint(context, session, found, asked)
        if standing.is_current:
            session.get(WORKFLOW, request.workflow)
            card = session.get(CARD, found.start.card)
            note = Handoff(
                from_workflow=card.workflow,
                goal=request.goal,
                evidence=request.evidence,
                open_questions=request.open_questions,
            )
            moved, ended = checkpoints.hand_off(card, request.workflow, masked(note))
            session.save(CARD, found.start.card, moved, by_run=found.id)
            session.append(run.stream(found.id), [ended])
        return _answer(session, standing)


class Finish(Request, frozen=True):
    run: Id
    status: Literal["completed", "failed"] = "completed"
    reason: Id | None = None


def finish(context: Context, request: Finish) -> RunState:
    """End the run. If it is out of date it ends as blocked, and its answer is to be discarded."""
    reason = request.reason or request.status
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        facts = facts_of(context, session, found)
        events = checkpoints.finish(found, request.status, reason, facts)
        session.append(run.stream(found.id), events)
        return state_of(session, run_of(context, session, request.run))


class Cancel(Request, frozen=True):
    run: Id
    reason: Id = "cancelled"


def cancel(context: Context, request: Cancel) -> RunState:
    """End the run without a result."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        events = checkpoints.cancel(found, request.reason, session.time)
        session.append(run.stream(found.id), events)
        return state_of(session, run_of(context, session, request.run))


class Tick(Request, frozen=True):
    run: Id
    item: Title
    done: bool = True


def tick(context: Context, request: Tick) -> Judgment:
    """Tick an item of the card's checklist as the run's own work, if the run is current."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        standing = make_checkpoint(context, session, found, Check(at="before_tick"))
        if standing.is_current:
            card = ticked(session.get(CARD, found.start.card), request.item, request.done)
            session.save(CARD, found.start.card, card, by_run=found.id)
        return as_seen(context, session, found, _answer(session, standing))
