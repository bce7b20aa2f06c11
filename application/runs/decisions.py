"""Questions to evaluators and supervisors. A reply counts only if nothing behind it changed."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from application.core.context import Context, Query, Request
from application.core.masking import masked
from application.core.session import Reading, Writing, reading, writing
from application.runs.changes import changes_to, changes_under_decision, facts_of
from application.runs.checkpoints import HandOff, hand_off
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.entities.card import ARTIFACT, COMMENT
from domain.entities.delivery import PULL_REQUEST
from domain.entities.kind import Kind
from domain.entities.source import SOURCE
from domain.errors import Forbidden
from domain.identity import Hash, Id
from domain.log.blob import Salted, from_blob
from domain.runs import deciding, run, verdict
from domain.runs.checkpoints import Facts
from domain.runs.decision import (
    Charge,
    Decision,
    DecisionKind,
    DecisionMade,
    DecisionOpened,
    Status,
)
from domain.runs.run import Run
from domain.runs.watch import Change
from domain.values import Name, Title, Value

Few = Annotated[tuple[Id, ...], Meta(max_length=100)]


class Evidence(Value, frozen=True):
    artifacts: Few = ()
    comments: Few = ()
    sources: Few = ()
    pull_requests: Few = ()


class DecisionState(Struct, frozen=True):
    id: str
    kind: DecisionKind
    worker: str
    status: Status
    action: str | None
    changes: tuple[Change, ...]
    """What stopped it or, while it is open, would."""
    criteria: tuple[str, ...]
    assignment: str
    actions: tuple[str, ...]
    fallback_of: str | None
    position: int


class OpenDecision(Request, frozen=True):
    run: Id
    kind: DecisionKind
    worker: Id | None = None
    """By default the station's, or its crew's leader."""
    id: Id | None = None
    template: Id | None = None
    """Its criteria come before those given here. An evaluator's is by default the card's."""
    frozen: bool = False
    """Keep the template's criteria as they are now, whatever becomes of it."""
    criteria: tuple[Title, ...] = ()
    assignment: str = ""
    actions: Annotated[tuple[Name, ...], Meta(min_length=1)] = ("approve", "reject")
    evidence: Evidence = Evidence()
    evidence_hash: Hash | None = None
    """Of evidence that Satchel does not hold, such as a diff."""


def open_decision(context: Context, request: OpenDecision) -> DecisionState:
    """Note what an evaluator or a supervisor is about to be asked, and start watching it."""
    with writing(context, request) as session:
        found = run_of(context, session, request.run)
        charge = Charge(
            criteria=request.criteria,
            assignment=request.assignment,
            actions=request.actions,
            evidence_hash=request.evidence_hash,
        )
        asked = deciding.Open(
            kind=request.kind,
            charge=charge,
            id=request.id,
            worker=request.worker,
            template=request.template,
            frozen=request.frozen,
            evidence=_entities(request.evidence, found.start.card),
        )
        config = RunConfig.of(session, found)
        [opened] = deciding.open(
            found, asked, config, session.time, lambda whole: session.keep(masked(whole))
        )
        session.append(run.stream(found.id), [opened])
        return _state(context, session, found.id, opened.decision)


def _entities(evidence: Evidence, card: str) -> list[tuple[Kind[Any], str]]:
    return [
        *((ARTIFACT, f"{card}/{id}") for id in evidence.artifacts),
        *((COMMENT, f"{card}/{id}") for id in evidence.comments),
        *((SOURCE, id) for id in evidence.sources),
        *((PULL_REQUEST, id) for id in evidence.pull_requests),
    ]


class OfDecision(Request, frozen=True, kw_only=True):
    """Whichever of the last four the harness holds itself, it gives again as they are now."""

    run: Id
    decision: Id
    criteria: tuple[Title, ...] | None = None
    assignment: str | None = None
    actions: tuple[Name, ...] | None = None
    evidence_hash: Hash | None = None


class CheckDecision(OfDecision, frozen=True):
    at: Id = "before_dispatch"


def check_decision(context: Context, request: CheckDecision) -> DecisionState:
    """Stop the decision for review if its job, worker, criteria, actions or evidence changed."""
    with writing(context, request) as session:
        found, grounds, facts = _load(context, session, request)
        session.append(run.stream(found.id), deciding.check(found, request.at, grounds, facts))
        return _state(context, session, request.run, request.decision)


class FallBack(OfDecision, frozen=True):
    id: Id | None = None


def fall_back(context: Context, request: FallBack) -> DecisionState:
    """Put the same question again under a new identity. The first reply can no longer be used."""
    with writing(context, request) as session:
        found, grounds, facts = _load(context, session, request)
        events = deciding.fall_back(found, request.id, grounds, facts)
        session.append(run.stream(found.id), events)
        opened = (one.decision for one in events if isinstance(one, DecisionOpened))
        return _state(context, session, found.id, next(opened, request.decision))


class Decide(OfDecision, frozen=True):
    action: Name
    workflow: Id | None = None
    """Also hand the card off to this workflow, along a declared route."""
    goal: str = ""


def decide(context: Context, request: Decide) -> DecisionState:
    """Use the reply, after one more check. A stopped decision neither approves nor routes."""
    made = DecisionMade(request.decision, request.action, request.workflow)
    with writing(context, request) as session:
        found, grounds, facts = _load(context, session, request)
        events = deciding.make(found, made, grounds, facts)
        session.append(run.stream(found.id), events)
        if made.workflow and made in events:
            handoff = HandOff(
                workspace=request.workspace, run=found.id, workflow=made.workflow, goal=request.goal
            )
            hand_off(context, handoff)
        state = _state(context, session.at(None), found.id, request.decision)
    # Raised after the commit, so that the denial stays on record.
    if denial := verdict.after(found, events).denial:
        raise Forbidden(f"The card cannot go to {request.workflow!r} ({denial}).")
    return state


def _load(
    context: Context, session: Writing, request: OfDecision
) -> tuple[Run, deciding.Grounds, Facts]:
    found = run_of(context, session, request.run)
    decision = found.decision(request.decision)
    grounds = deciding.Grounds(
        decision=request.decision,
        charge=_charge(session, decision),
        changes=changes_to(session, decision.watches),
        restated={name: masked(getattr(request, name, None)) for name in Charge.__struct_fields__},
    )
    return found, grounds, facts_of(context, session, found)


class GetDecision(Query, frozen=True):
    run: Id
    decision: Id


def get_decision(context: Context, request: GetDecision) -> DecisionState:
    """Read a decision, and what has changed under it, without checking it."""
    return _state(context, reading(context, request), request.run, request.decision)


def _charge(session: Reading, decision: Decision) -> Charge:
    return from_blob(session.blobs, decision.opened.charge, Salted[Charge]).value


def _state(context: Context, session: Reading, run: str, id: str) -> DecisionState:
    found = run_of(context, session, run)
    decision = found.decision(id)
    opened, charge, changes = decision.opened, _charge(session, decision), decision.changes
    if decision.status == "open":
        pending = changes_under_decision(session, found, decision)
        changes = verdict.of_decision(found, pending).changes
    return DecisionState(
        id=id,
        kind=opened.kind,
        worker=opened.worker,
        status=decision.status,
        action=decision.made.action if decision.made else None,
        changes=changes,
        criteria=charge.all_criteria,
        assignment=charge.assignment,
        actions=charge.actions,
        fallback_of=opened.fallback_of,
        position=session.position,
    )
