"""Proposing memory, and what a person then decides about it."""

from collections.abc import Callable, Mapping
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from application.context import Context, Request
from application.masking import Masked, mask_entity
from application.participants import run_of
from application.setting import Setting
from application.workspace import Reading, writing
from domain import memory
from domain.errors import Conflict, Forbidden, Invalid
from domain.events import KINDS
from domain.identity import DEFAULT, Id, short_id
from domain.memory import MEMORY, Level, Memory, Status
from domain.precondition import Expected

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
    with writing(context, request) as workspace:
        proposed = Memory(text.value.text, request.scope, _scope_id(context, workspace, request))
        id = request.id or f"mem-{short_id(*workspace.at, length=10)}"
        before = workspace.find(MEMORY, id)
        if before is None:
            workspace.save(MEMORY, id, proposed, fingerprints=text.fingerprints)
        elif replace(before, status="proposed") != proposed:
            raise Conflict(f"There is already a memory {id!r}, which says something else.")
        return replace(_state(workspace, id), warnings=text.warnings)


def _scope_id(context: Context, workspace: Reading, request: ProposeMemory) -> str:
    if attempt := context.caller.attempt:
        found = run_of(context, workspace, attempt.run)
        found.require_live(workspace.time)
        own = dict(Setting.of(workspace, found).memory_scopes)[request.scope]
        if request.scope_id not in (None, own):
            raise Forbidden(f"An attempt proposes memory only for its own {request.scope}.")
        return own
    id = request.scope_id or (request.workspace if request.scope == "workspace" else DEFAULT)
    if not workspace.saved(KINDS[request.scope], id):
        raise Invalid(f"`scope_id` names the {request.scope} {id!r}, and there is none here.")
    return id


class DecideMemory(Request, frozen=True, kw_only=True):
    id: Id
    if_match: Expected = None


def approve_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Put a proposed note in force. That supersedes the runs in its scope."""
    return _change(context, request, lambda note: memory.moved(request.id, note, "approved"))


def reject_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Turn a proposed note down."""
    return _change(context, request, lambda note: memory.moved(request.id, note, "rejected"))


def retire_memory(context: Context, request: DecideMemory) -> MemoryState:
    """Take an approved note out of force."""
    return _change(context, request, lambda note: memory.moved(request.id, note, "retired"))


class ReviseMemory(DecideMemory, frozen=True):
    text: Note


def revise_memory(context: Context, request: ReviseMemory) -> MemoryState:
    """Change what a proposed or approved note says."""
    text = _masked(context, request, request.text)
    state = _change(
        context,
        request,
        lambda note: memory.revised(request.id, note, text.value.text),
        text.fingerprints,
    )
    return replace(state, warnings=text.warnings)


def _change(
    context: Context,
    request: DecideMemory,
    change: Callable[[Memory], Memory],
    fingerprints: Mapping[str, int] | None = None,
) -> MemoryState:
    with writing(context, request) as workspace:
        before, start = workspace.get(MEMORY, request.id), workspace.position
        workspace.expect(MEMORY, request.id, request.if_match)
        workspace.save(MEMORY, request.id, after := change(before), fingerprints=fingerprints)
        if workspace.position > start:
            scope = memory.stream(after.scope, after.scope_id)
            workspace.append(scope, memory.effect(request.id, before.status, after.status))
        return _state(workspace, request.id)


class _Text(Struct, frozen=True):
    text: Note


def _masked(context: Context, request: Request, text: str) -> Masked[_Text]:
    return mask_entity(_Text(text), salt=(context.caller.organization, request.workspace))


def _state(workspace: Reading, id: str) -> MemoryState:
    version = workspace.revision(MEMORY, id).version
    return MemoryState(id, workspace.get(MEMORY, id).status, version, workspace.position)
