"""Evaluator slots and supervisor decisions. A reply counts only if nothing behind it changed."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from application.core.context import Context, Query, Request
from application.core.masking import masked
from application.core.session import Reading, Writing, reading, writing
from application.runs.changes import changes_in, changes_under
from application.runs.checkpoints import HandOff, hand_off, judge
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.entities import grants
from domain.entities.card import ARTIFACT, CARD, COMMENT, TEMPLATE
from domain.entities.delivery import PULL_REQUEST
from domain.entities.kind import Kind
from domain.entities.source import SOURCE
from domain.errors import Conflict, Forbidden, Invalid, NotFound
from domain.identity import Hash, Id, short_id
from domain.log.blob import Salted, from_blob
from domain.runs import run
from domain.runs.decision import (
    Charge,
    Decision,
    DecisionChecked,
    DecisionMade,
    DecisionOpened,
    DecisionStopped,
    Judge,
    Status,
)
from domain.runs.events import Checkpointed
from domain.runs.run import Run
from domain.runs.watch import Change, Watch
from domain.values import Name, Title, Value

Few = Annotated[tuple[Id, ...], Meta(max_length=100)]


class Evidence(Value, frozen=True):
    artifacts: Few = ()
    comments: Few = ()
    sources: Few = ()
    pull_requests: Few = ()


class DecisionState(Struct, frozen=True):
    id: str
    kind: Judge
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
    kind: Judge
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
        found.require_live(session.time)
        run_config = RunConfig.of(session, found)
        worker = request.worker or run_config.roster[0]
        watches = [*run_config.worker_watches(worker), *_evidence(run_config, request.evidence)]
        template = request.template
        if request.kind == "evaluator" and template in (None, run_config.card.template):
            template = run_config.card.template
            watches += (
                [] if request.frozen else [run_config.watch(CARD, run_config.card_id, "template")]
            )
        if template and not request.frozen:
            watches.append(run_config.watch(TEMPLATE, template, "criteria"))
        charge = Charge(
            *(request.criteria, request.assignment, request.actions, request.evidence_hash),
            template_criteria=session.get(TEMPLATE, template).criteria if template else (),
        )
        id, kept = _new_id(session, found, request.id), session.keep(masked(charge))
        opened = DecisionOpened(id, request.kind, worker, kept, tuple(watches))
        session.append(run.stream(found.id), [opened])
        return _state(context, session, found.id, id)


def _evidence(run_config: RunConfig, evidence: Evidence) -> list[Watch]:
    named: list[tuple[Kind[Any], str]] = [
        *((ARTIFACT, f"{run_config.card_id}/{id}") for id in evidence.artifacts),
        *((COMMENT, f"{run_config.card_id}/{id}") for id in evidence.comments),
        *((SOURCE, id) for id in evidence.sources),
        *((PULL_REQUEST, id) for id in evidence.pull_requests),
    ]
    for kind, id in named:
        if not run_config.session.saved(kind, id):
            raise Invalid(f"`evidence` names the {kind.label} {id!r}, and there is none.")
    return [run_config.watch(kind, id) for kind, id in named]


def _new_id(session: Reading, found: Run, wanted: str | None) -> str:
    if wanted in found.decisions:
        raise Conflict(f"Run {found.id!r} already has a decision {wanted!r}.")
    return wanted or f"dec-{short_id(found.id, session.position, length=10)}"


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
        if _holds(context, session, request):
            session.append(run.stream(request.run), [DecisionChecked(request.decision, request.at)])
        return _state(context, session, request.run, request.decision)


class FallBack(OfDecision, frozen=True):
    id: Id | None = None


def fall_back(context: Context, request: FallBack) -> DecisionState:
    """Put the same question again under a new identity. The first reply can no longer be used."""
    with writing(context, request) as session:
        id = request.decision
        if _holds(context, session, request):
            found = run_of(context, session, request.run)
            first, id = found.decisions[id].opened, _new_id(session, found, request.id)
            again = DecisionOpened(
                id, first.kind, first.worker, first.charge, first.watches, first.decision
            )
            session.append(run.stream(found.id), [again])
        return _state(context, session, request.run, id)


class Decide(OfDecision, frozen=True):
    action: Name
    workflow: Id | None = None
    """Also hand the card off to this workflow, along a declared route."""
    goal: str = ""


def decide(context: Context, request: Decide) -> DecisionState:
    """Use the reply, after one more check. A stopped decision neither approves nor routes."""
    with writing(context, request) as session:
        state = _state(context, session, request.run, request.decision)
        if request.action not in state.actions:
            raise Invalid(f"`action` must be one of {', '.join(state.actions)}.")
        made, denial = DecisionMade(request.decision, request.action, request.workflow), None
        found = run_of(context, session, request.run)
        if found.decisions[request.decision].made != made and _holds(context, session, request):
            if request.workflow:
                asked = Checkpointed("before_decision", "current", action=grants.HANDOFF)
                denial = judge(session, found, asked, route=request.workflow).reason
            if not denial:
                _make(context, session, request, made)
        state = _state(context, Reading(context, request.workspace), request.run, request.decision)
    if denial:  # only now, so that the refusal stays on record
        raise Forbidden(f"The card cannot go to {request.workflow!r} ({denial}).")
    return state


def _make(context: Context, session: Writing, request: Decide, made: DecisionMade) -> None:
    session.append(run.stream(request.run), [made])
    if made.workflow:
        hand_off(
            context, HandOff(request.run, made.workflow, request.goal, workspace=request.workspace)
        )


def _holds(context: Context, session: Writing, request: OfDecision) -> bool:
    """Check the job and then the decision, and record a stop."""
    found = run_of(context, session, request.run)
    if (decision := decision_in(found, request.decision)).status == "stopped":
        return False
    decision.require_open()
    changes = [*judge(session, found, Checkpointed("before_decision", "current")).changes]
    changes += changes_in(session, decision.watches)
    restated = {name: masked(getattr(request, name, None)) for name in Charge.__struct_fields__}
    if differ := _charge(session, decision).differences(restated):
        here = session.position + 1, session.actor, session.time
        changes.append(Change(run.stream(found.id), DecisionStopped.type(), differ, *here))
    if changes:
        named, _ = run.named(tuple(dict.fromkeys(changes)))
        session.append(run.stream(found.id), [DecisionStopped(request.decision, named)])
    return not changes


class GetDecision(Query, frozen=True):
    run: Id
    decision: Id


def get_decision(context: Context, request: GetDecision) -> DecisionState:
    """Read a decision, and what has changed under it, without checking it."""
    return _state(context, reading(context, request), request.run, request.decision)


def decision_in(found: Run, id: str) -> Decision:
    if id not in found.decisions:
        raise NotFound("decision", id)
    return found.decisions[id]


def changes_to(session: Reading, found: Run, decision: Decision) -> tuple[Change, ...]:
    """What a check would find, in the job or in the decision's own grounds."""
    changes = [*changes_under(session, found), *changes_in(session, decision.watches)]
    return run.named(tuple(dict.fromkeys([*(found.end.changes if found.end else ()), *changes])))[0]


def _charge(session: Reading, decision: Decision) -> Charge:
    return from_blob(session.blobs, decision.opened.charge, Salted[Charge]).value


def _state(context: Context, session: Reading, run: str, id: str) -> DecisionState:
    decision = decision_in(found := run_of(context, session, run), id)
    opened, charge, changes = decision.opened, _charge(session, decision), decision.changes
    if decision.status == "open":
        changes = changes_to(session, found, decision)
    return DecisionState(
        *(
            id,
            opened.kind,
            opened.worker,
            decision.status,
            decision.made.action if decision.made else None,
            changes,
        ),
        *(charge.all_criteria, charge.assignment, charge.actions, opened.fallback_of),
        position=session.position,
    )
