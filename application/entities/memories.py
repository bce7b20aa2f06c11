"""Proposing memory, and what a person then decides about it."""

from collections.abc import Callable, Mapping
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from application.core.context import Context, Request
from application.core.masking import Masked, mask_entity
from application.core.session import Reading, writing
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.entities import memory
from domain.entities.memory import MEMORY, Level, Memory, Status
from domain.entities.precondition import Expected
from domain.errors import Invalid
from domain.events import KINDS
from domain.identity import DEFAULT, Id, short_id

Note = Annotated[str, Meta(min_length=1, max_length=20_000)]


class MemoryState(Struct, frozen=True):
    id: str
    status: Status
    version: int
    position: int
    warnings: tuple[str, ...] = ()


class ProposeMemory(Request, frozen=True):
    text: Note
    scope: Level = "workspace"
    scope_id: Id | None = None
    """By default the default one or, for an attempt, its own."""
    id: Id | None = None


def propose_memory(context: Context, request: ProposeMemory) -> MemoryState:
    """Propose a note. No agent is given it until it has been approved."""
    text = _masked(context, request, request.text)
    with writing(context, request) as session:
        proposed = Memory(
            text=text.value.text, scope=request.scope, scope_id=_scope_id(context, session, request)
        )
        id = request.id or f"mem-{short_id(*session.scope, session.position, length=10)}"
        for note in memory.propose(id, session.find(MEMORY, id), proposed):
            session.save(MEMORY, id, note, fingerprints=text.fingerprints)
        return replace(_state(session, id), warnings=text.warnings)


def _scope_id(context: Context, session: Reading, request: ProposeMemory) -> str:
    if attempt := context.caller.attempt:
        found = run_of(context, session, attempt.run)
        found.require_live(session.time)
        own = dict(RunConfig.of(session, found).memory_scopes)
        return memory.scope_for_attempt(own, request.scope, request.scope_id)
    id = request.scope_id or (request.workspace if request.scope == "workspace" else DEFAULT)
    if not session.saved(KINDS[request.scope], id):
        raise Invalid(f"`scope_id` names the {request.scope} {id!r}, and there is none here.")
    return id


class DecideMemory(Request, frozen=True, kw_only=True):
    id: Id
    if_match: Expected = None


def approve_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Put a proposed note in force. That supersedes the runs in its scope."""
    return _change(context, request, lambda note: memory.with_status(request.id, note, "approved"))


def reject_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Turn a proposed note down."""
    return _change(context, request, lambda note: memory.with_status(request.id, note, "rejected"))


def retire_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Take an approved note out of force."""
    return _change(context, request, lambda note: memory.with_status(request.id, note, "retired"))


class ReviseMemory(DecideMemory, frozen=True):
    text: Note


def revise_memory(context: Context, request: ReviseMemory) -> MemoryState:
    """Change what a proposed or approved note says."""
    text = _masked(context, request, request.text)
    state = _change(
        context,
        request,
        lambda note: memory.with_text(request.id, note, text.value.text),
        text.fingerprints,
    )
    return replace(state, warnings=text.warnings)


def _change(
    context: Context,
    request: DecideMemory,
    change: Callable[[Memory], Memory],
    fingerprints: Mapping[str, int] | None = None,
) -> MemoryState:
    with writing(context, request) as session:
        before, start = session.get(MEMORY, request.id), session.position
        session.expect(MEMORY, request.id, request.if_match)
        session.save(MEMORY, request.id, after := change(before), fingerprints=fingerprints)
        if session.position > start:
            scope = memory.stream(after.scope, after.scope_id)
            session.append(scope, memory.effect(request.id, before.status, after.status))
        return _state(session, request.id)


class _Text(Struct, frozen=True):
    text: Note


def _masked(context: Context, request: Request, text: str) -> Masked[_Text]:
    return mask_entity(_Text(text), salt=(context.caller.organization, request.workspace))


def _state(session: Reading, id: str) -> MemoryState:
    return MemoryState(
        id=id,
        status=session.get(MEMORY, id).status,
        version=session.revision(MEMORY, id).version,
        position=session.position,
    )
