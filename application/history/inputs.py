"""Recording each model input before it is sent, and what it cost afterwards."""

from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from application.core.context import Context, NeverStored, Request, Written
from application.core.session import Reading, reading, writing
from application.history.run_views import PreparedInput, prepared_input
from application.runs.changes import changes_under_decision
from application.runs.disclosure import may_see
from application.runs.participants import (
    OfParticipant,
    Participant,
    participant,
    participant_in,
    run_of,
)
from application.runs.run_config import RunConfig
from domain.errors import Invalid
from domain.identity import DEFAULT, Hash, Id, digest
from domain.models import chat
from domain.runs import inputs, run, selection
from domain.runs.events import UsageRecorded
from domain.runs.run import WORKER_ROLE
from domain.runs.selection import HISTORY, SelectionRecorded
from domain.values import Count, Name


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
        return Measured(
            hash=digest(body),
            size_bytes=len(body),
            tokens=tokens,
            request=fitted.request,
            dropped_messages=fitted.dropped_messages,
        )
    if given.request_hash is None or given.size_bytes is None:
        raise Invalid("Give `request`, or else both `request_hash` and `size_bytes`.")
    tokens = given.estimated_tokens or chat.tokens_in(given.size_bytes)
    return Measured(hash=given.request_hash, size_bytes=given.size_bytes, tokens=tokens)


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
    asked = inputs.Input(
        agent=who.agent,
        role=who.role,
        model=request.model,
        purpose=request.purpose,
        step=request.step,
        request_hash=sized.hash,
        size_bytes=sized.size_bytes,
        estimated_tokens=sized.tokens,
        instruction_version=request.instruction_version,
        decision=request.decision,
    )
    with writing(context, request) as session:
        found = run_of(context, session, who.run)
        decision = found.decisions.get(request.decision) if request.decision else None
        events = inputs.prepare(
            found,
            asked,
            RunConfig.of(session, found),
            session.time,
            selection=proven,
            changes=changes_under_decision(session, found, decision) if decision else (),
            may_see=may_see(context, session, found),
        )
        session.append(run.stream(who.run), events)
        recorded = session.last(run.stream(who.run))
        deleted = session.load(HISTORY, selection.stream(*who)).deleted
    assert recorded
    input = prepared_input(recorded, {proven.id} if proven and proven.id in deleted else set())
    return Prepared(
        input=input,
        request=sized.request,
        dropped_messages=sized.dropped_messages,
        position=session.position,
    )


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
    usage = UsageRecorded(
        agent=who.agent,
        role=who.role,
        model=request.model,
        input_tokens=request.input_tokens,
        output_tokens=request.output_tokens,
        cost_usd=request.cost_usd,
        decision=request.decision,
    )
    with writing(context, request) as session:
        found = run_of(context, session, who.run)
        session.append(run.stream(found.id), inputs.record_usage(found, usage))
    return Written(session.position)
