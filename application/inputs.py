"""Recording each model input before it is sent, and what it cost afterwards."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from application.context import Context, Written
from application.recorder import PreparedInput, prepared_input
from application.setting import OfParticipant, Participant, participant_in, run_of
from application.workspace import Reading, reading, writing
from domain import chat, run, selection
from domain.blob import from_blob
from domain.errors import Invalid
from domain.identity import Hash, digest
from domain.run_events import InputPrepared, UsageRecorded
from domain.selection import HISTORY, Choice, SelectionRecorded
from domain.values import Count, Name


class PrepareInput(OfParticipant, frozen=True, kw_only=True):
    model: Name
    step: Count = 0
    purpose: Literal["step", "crew", "evaluator", "supervisor", "fallback"] = "step"
    instruction_version: Name | None = None
    request: dict[str, Any] | None = None
    """A chat request, which is measured and fitted, and never stored."""
    window_tokens: Count | None = None
    request_hash: Hash | None = None
    """With the sizes and the block's hash, for a harness that fits its own requests."""
    size_bytes: Count | None = None
    estimated_tokens: Count | None = None
    block_hash: Hash | None = None


class Prepared(Struct, frozen=True):
    input: PreparedInput
    request: dict[str, Any] | None
    dropped_messages: int
    position: int


def prepare_input(context: Context, request: PrepareInput) -> Prepared:
    """Fit a chat request to a window and record its hash and size, or record those alone."""
    who, fitted = participant_in(context, request), None
    if request.request is not None:
        fitted = chat.fit(request.request, request.window_tokens or 2**53)
        body = chat.encoded(fitted.request)
        hash, size, blocks = digest(body), len(body), chat.block_hashes(fitted.request)
    elif request.request_hash is None or request.size_bytes is None:
        raise Invalid("Give `request`, or else both `request_hash` and `size_bytes`.")
    else:
        hash, size, blocks = request.request_hash, request.size_bytes, {request.block_hash or ""}
    proven = _proven(reading(context, request), who, blocks)

    with writing(context, request) as workspace:
        found = run_of(context, workspace, who.run)
        found.require_live(workspace.time)
        brief = found.briefs.get((who.agent, who.role))
        held = [one for one in (brief.held if brief else ()) if one.kind in ("memory", "skill")]
        sources = from_blob(workspace.blobs, proven.choice, Choice).sources if proven else ()
        prepared = InputPrepared(
            *(who.agent, who.role, request.model, request.purpose, request.step, hash, size),
            estimated_tokens=request.estimated_tokens or chat.tokens_in(size),
            instruction_version=request.instruction_version,
            station_fingerprint=found.start.station_fingerprint,
            requirements_hash=found.start.requirements_hash,
            revisions=(*held, *sources),
            selection=proven.id if proven else None,
        )
        workspace.append(run.stream(who.run), [prepared])
        recorded = workspace.last(run.stream(who.run))
        deleted = workspace.load(HISTORY, selection.stream(*who)).deleted
    assert recorded
    sent, dropped = fitted or (None, 0)
    return Prepared(prepared_input(recorded, set(deleted)), sent, dropped, workspace.position)


def _proven(workspace: Reading, who: Participant, blocks: set[Hash]) -> SelectionRecorded | None:
    """The participant's latest selection whose block is among these."""
    history = workspace.services.log.stream(
        workspace.scope, selection.stream(*who), workspace.position
    )
    own = (one.event for one in reversed(history) if isinstance(one.event, SelectionRecorded))
    return next((one for one in own if one.pack_hash in blocks), None)


class RecordUsage(OfParticipant, frozen=True):
    model: Name | None = None
    input_tokens: Annotated[int, Meta(ge=0, le=10**12)] = 0
    output_tokens: Annotated[int, Meta(ge=0, le=10**12)] = 0
    cost_usd: Annotated[float, Meta(ge=0, le=10**9)] | None = None


def record_usage(context: Context, request: RecordUsage) -> Written:
    """Record what a model call used. It is accepted however the run has ended."""
    who = participant_in(context, request)
    tokens = request.input_tokens, request.output_tokens
    with writing(context, request) as workspace:
        run_of(context, workspace, who.run)
        usage = UsageRecorded(who.agent, who.role, request.model, *tokens, request.cost_usd)
        workspace.append(run.stream(who.run), [usage])
    return Written(workspace.position)
