"""Asking whether a run may go on, and the commands that ask for themselves."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from application.core.context import Context, Request
from application.core.masking import masked
from application.core.session import Writing, writing
from application.runs.changes import review
from application.runs.disclosure import as_seen
from application.runs.participants import WORKER_ROLE, participant, run_of
from application.runs.run_config import RunConfig
from application.runs.status import RunState, state_of
from domain.entities import grants
from domain.entities.card import CARD, Handoff, ticked
from domain.entities.configuration import WORKFLOW
from domain.identity import DEFAULT, Id
from domain.runs import run
from domain.runs.events import Checkpointed, Offer, Published, RunEnded, Verdict
from domain.runs.run import Run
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


def judge(
    session: Writing,
    found: Run,
    asked: Checkpointed,
    offer: Offer | None = None,
    route: str | None = None,
) -> Judgment:
    """Check and record in one step. A run that was superseded gets that verdict ever after."""
    if found.end and found.end.changes:
        return Judgment(
            "superseded", found.end.changes, None, session.position, found.end.omitted_changes
        )
    found.require_live(session.time)
    changes, watches = review(session, found)
    before = first_tools(found, offer) if offer else None
    if before is None:
        asked = replace(asked, first_offer=offer)
    elif offer and (differ := sorted(set(offer.tools) ^ set(before))):
        here = session.position + 1, session.actor, session.time
        changes.append(Change(run.stream(found.id), asked.type(), ("tools", *differ[:50]), *here))
    denial = None if changes else _denial(RunConfig.of(session, found), asked, route)
    noted = [] if changes else run.watch(found, watches)
    session.append(run.stream(found.id), [*noted, *run.check(asked, changes, denial)])
    verdict: Verdict = "superseded" if changes else "denied" if denial else "current"
    named, omitted = run.named(changes)
    return Judgment(verdict, named, denial, session.position, omitted)


def offer_of(agent: str, role: str, tools: Iterable[str] | None) -> Offer | None:
    return None if tools is None else Offer(agent, role, tuple(sorted(set(tools))))


def first_tools(found: Run, offer: Offer) -> tuple[str, ...] | None:
    """What the participant started with, or None if this is its first report.

    The tools named at the start are the default participant's. With no crew, they are also those
    of any agent that stands in as the worker.
    """
    start = found.start
    stands_in = bool(start.tools) and not start.crew
    if offer.role == WORKER_ROLE and (offer.agent == DEFAULT or stands_in):
        return start.tools
    return found.tools.get((offer.agent, offer.role))


def _denial(run_config: RunConfig, asked: Checkpointed, route: str | None) -> str | None:
    granted = run_config.station.grants
    of_tool = asked.tool and grants.tool_denial(granted, run_config.policy, asked.tool)
    return of_tool or (
        asked.action and grants.action_denial(granted, asked.action, asked.at, route)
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
    asked = Checkpointed(request.at, "current", request.tool, request.action)
    who = participant(context, request.run, request.agent, request.role)
    offer = offer_of(who.agent, who.role, request.tools)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        return as_seen(context, session, found, judge(session, found, asked, offer))


class Publish(Request, frozen=True):
    run: Id
    action: Name = "draft_pull_request"
    commit: Id | None = None
    pull_request: Id | None = None


def publish(context: Context, request: Publish) -> Judgment:
    """Record a commit or a draft pull request, if the run is current and the station may."""
    asked = Checkpointed(grants.BEFORE_PUBLISH, "current", action=request.action)
    with writing(context, request) as session:
        judgment = judge(session, run_of(context, session, request.run), asked)
        if judgment.verdict == "current":
            published = Published(request.action, request.commit, request.pull_request)
            session.append(run.stream(request.run), [published])
    return replace(judgment, position=session.position)


class HandOff(Request, frozen=True):
    run: Id
    workflow: Id
    goal: str
    evidence: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()


def hand_off(context: Context, request: HandOff) -> Judgment:
    """Move the card to another workflow along a declared route, and complete the run."""
    asked = Checkpointed("before_end", "current", action=grants.HANDOFF)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        judgment = judge(session, found, asked, route=request.workflow)
        if judgment.verdict == "current":
            session.get(WORKFLOW, request.workflow)
            card = session.get(CARD, found.start.card)
            note = masked(
                Handoff(card.workflow, request.goal, request.evidence, request.open_questions)
            )
            moved = replace(card, workflow=request.workflow, station=None, handoff=note)
            session.save(CARD, found.start.card, moved, by_run=found.id)
            session.append(run.stream(found.id), [RunEnded("completed", "handed_off")])
    return replace(judgment, position=session.position)


class Finish(Request, frozen=True):
    run: Id
    status: Literal["completed", "failed"] = "completed"
    reason: Id | None = None


def finish(context: Context, request: Finish) -> RunState:
    """End the run. If it is out of date it ends as blocked, and its answer is to be discarded."""
    ended = run.ended_by_caller(request.status, request.reason or request.status)
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        asked = Checkpointed("before_end", "current")
        if found.end != ended and judge(session, found, asked).verdict == "current":
            session.append(run.stream(found.id), [ended])
        return state_of(session, run_of(context, session, request.run))


class Cancel(Request, frozen=True):
    run: Id
    reason: Id = "cancelled"


def cancel(context: Context, request: Cancel) -> RunState:
    """End the run without a result."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        if not (found.end and found.end.status == "cancelled"):
            found.require_live(session.time)
            session.append(run.stream(found.id), [run.ended_by_caller("cancelled", request.reason)])
        return state_of(session, run_of(context, session, request.run))


class Tick(Request, frozen=True):
    run: Id
    item: Title
    done: bool = True


def tick(context: Context, request: Tick) -> Judgment:
    """Tick an item of the card's checklist as the run's own work, if the run is current."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        judgment = judge(session, found, Checkpointed("before_tick", "current"))
        if judgment.verdict == "current":
            card = ticked(session.get(CARD, found.start.card), request.item, request.done)
            session.save(CARD, found.start.card, card, by_run=found.id)
        return as_seen(context, session, found, replace(judgment, position=session.position))
