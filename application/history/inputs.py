"""Recording each model input before it is sent, and what it cost afterwards."""

from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from application.core.context import Context, NeverStored, Request, Written
from application.core.session import Reading, reading, writing
from application.history.run_views import PreparedInput, prepared_input
from application.runs.decisions import changes_to, decision_in
from application.runs.disclosure import may_see
from application.runs.participants import (
    WORKER_ROLE,
    OfParticipant,
    Participant,
    participant,
    participant_in,
    run_of,
)
from domain.entities.configuration import SKILL, WORKER
from domain.errors import Conflict, Invalid
from domain.identity import DEFAULT, Hash, Id, digest
from domain.models import chat
from domain.runs import run, selection
from domain.runs.events import InputPrepared, Revision, UsageRecorded
from domain.runs.run import Run, Sought
from domain.runs.selection import HISTORY, SelectionRecorded
from domain.values import Count, Name

NAMED_NOTES = 500
"""A brief that was recorded with no limit on its notes can hold more."""


class Measurable(Request, frozen=True, kw_only=True):
    model: Name
    step: Count = 0
    request: dict[str, Any] | None = None
    """A chat request, which is measured and fitted, and never stored."""
    window_tokens: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    request_hash: Hash | None = None
    """With the sizes, for a harness that fits its own requests."""
    size_bytes: Count | None = None
    estimated_tokens: Count | None = None


class Measured(NamedTuple):
    hash: Hash
    size_bytes: int
    tokens: int
    request: dict[str, Any] | None = None
    dropped_messages: int = 0


def measure(given: Measurable) -> Measured:
    if given.request is not None:
        if given.request_hash or given.size_bytes is not None:
            raise Invalid("Give `request`, or else `request_hash` and `size_bytes`. Not both.")
        fitted = chat.fit(given.request, given.window_tokens or 2**53)
        body = chat.encoded(fitted.request)
        tokens = given.estimated_tokens or chat.tokens_in(chat.weight_of(fitted.request))
        return Measured(digest(body), len(body), tokens, *fitted)
    if given.request_hash is None or given.size_bytes is None:
        raise Invalid("Give `request`, or else both `request_hash` and `size_bytes`.")
    tokens = given.estimated_tokens or chat.tokens_in(given.size_bytes)
    return Measured(given.request_hash, given.size_bytes, tokens)


Fitted = Annotated[dict[str, Any] | None, NeverStored(again=lambda given: measure(given).request)]


class PrepareInput(Measurable, frozen=True, kw_only=True):
    run: Id
    agent: Id = DEFAULT
    role: Id = WORKER_ROLE
    purpose: Literal["step", "crew", "evaluator", "supervisor", "fallback"] = "step"
    decision: Id | None = None
    """The decision that this input asks for, which must still be open and current."""
    instruction_version: Name | None = None
    block_hash: Hash | None = None
    """With `request_hash`, the hash of the pack that the request holds."""


class Prepared(Struct, frozen=True):
    input: PreparedInput
    request: Fitted
    dropped_messages: int
    position: int


def prepare_input(context: Context, request: PrepareInput) -> Prepared:
    """Fit a chat request to a window and record its hash and size, or record those alone."""
    who, sized = participant(context, request.run, request.agent, request.role), measure(request)
    blocks = chat.block_hashes(sized.request) if sized.request else {request.block_hash or ""}
    proven = _proven(reading(context, request), who, blocks)

    with writing(context, request) as session:
        found = run_of(context, session, who.run)
        found.require_live(session.time)
        brief = found.briefs.get((who.agent, who.role))
        held = [one for one in (brief.held if brief else ()) if one.kind in ("memory", "skill")]
        if request.decision:
            held = [one for one in held if one.kind != "skill"]
            held += _judges_skill(context, session, found, request.decision)
        sought = found.searched.get((who.agent, who.role), Sought())
        sources = {*sought.latest, *(proven.given.sources if proven else ())}
        unnamed_sources = len(sought.every) - sum(one in sought.every for one in sources)
        prepared = InputPrepared(
            agent=who.agent,
            role=who.role,
            model=request.model,
            purpose=request.purpose,
            step=request.step,
            request_hash=sized.hash,
            size_bytes=sized.size_bytes,
            estimated_tokens=sized.tokens,
            instruction_version=request.instruction_version,
            station_fingerprint=(brief or found.start).station_fingerprint,
            requirements_hash=(brief or found.start).requirements_hash,
            revisions=(*held[-NAMED_NOTES:], *sorted(sources)),
            selection=proven.id if proven else None,
            decision=request.decision,
            omitted_revisions=len(held[:-NAMED_NOTES]) + unnamed_sources,
            omitted_notes=brief.omitted_notes if brief else 0,
        )
        session.append(run.stream(who.run), [prepared])
        recorded = session.last(run.stream(who.run))
        deleted = session.load(HISTORY, selection.stream(*who)).deleted
    assert recorded
    input = prepared_input(recorded, {proven.id} if proven and proven.id in deleted else set())
    return Prepared(input, sized.request, sized.dropped_messages, session.position)


def _judges_skill(context: Context, session: Reading, found: Run, id: str) -> list[Revision]:
    """The skill of the worker that a decision is put to, if it may still be put."""
    (decision := decision_in(found, id)).require_open()
    if changes := changes_to(session, found, decision):
        seen = filter(may_see(context, session, found), changes)
        cause = next(seen, "something has changed that this token may not read")
        raise Conflict(f"Decision {id!r} is out of date: {cause}.")
    skill = session.get(WORKER, decision.opened.worker).skill
    return [session.revision(SKILL, skill)] if skill else []


def _proven(session: Reading, who: Participant, blocks: set[Hash]) -> SelectionRecorded | None:
    """The participant's latest selection whose block is among these."""
    stream = selection.stream(*who)
    positions = session.load(HISTORY, stream).positions
    latest = max((positions[block] for block in blocks if block in positions), default=None)
    recorded = latest and session.at(latest).last(stream)
    return recorded.event if recorded else None


class RecordUsage(OfParticipant, frozen=True):
    model: Name | None = None
    input_tokens: Annotated[int, Meta(ge=0, le=10**12)] = 0
    output_tokens: Annotated[int, Meta(ge=0, le=10**12)] = 0
    cost_usd: Annotated[float, Meta(ge=0, le=10**9)] | None = None
    decision: Id | None = None


def record_usage(context: Context, request: RecordUsage) -> Written:
    """Record what a model call used. It is accepted however the run has ended."""
    who = participant_in(context, request)
    tokens = request.input_tokens, request.output_tokens
    with writing(context, request) as session:
        found = run_of(context, session, who.run)
        if request.decision:
            decision_in(found, request.decision)
        usage = UsageRecorded(
            who.agent, who.role, request.model, *tokens, request.cost_usd, request.decision
        )
        session.append(run.stream(who.run), [usage])
    return Written(session.position)
