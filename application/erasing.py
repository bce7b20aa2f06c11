"""Erasing a text, and all that was derived from it."""

from msgspec import Struct

from application.context import Context
from application.erasure_plan import Erase, Plan
from application.resources import CONFIGURATION
from application.upkeep import finish_erasures
from application.workspace import Reading, Writing, reading, writing
from domain import erasure, memory
from domain.configuration import WORKSPACE
from domain.erasure import BlobsErased, BlobsFreed
from domain.errors import Conflict, Invalid, NotFound
from domain.events import KINDS
from domain.identity import Hash

LISTED = 100

_NEEDED = {WORKSPACE.name, *(resource.kind.name for resource in CONFIGURATION)} - {"node"}


class Erasure(Struct, frozen=True):
    blobs: int
    removed: tuple[str, ...]
    """The entities whose present revision was erased, and which are therefore gone."""
    position: int
    found_in: tuple[str, ...] = ()
    """The streams and files that held it, at most the first hundred."""


def erase(context: Context, request: Erase) -> Erasure:
    """Erase bodies for good, with their passages, index entries and places in old packs."""
    ways = (request.entity, request.path, request.containing)
    if sum(way is not None for way in ways) != 1 or bool(request.path) != bool(request.repository):
        raise Invalid("Name one of: an entity; a repository with a path; or `containing`.")
    before = reading(context, request)
    plan = Plan(before, request)
    plan.extend(0, before.position)
    if not (plan.banned or request.containing):
        raise NotFound("text of", request.entity or request.path or "")
    with writing(context.aside(), request) as workspace:
        plan.extend(before.position, workspace.position)
        banned = plan.banned - set(workspace.blobs.erased(plan.banned))
        derived, removed = plan.derived - plan.kept - plan.banned, plan.emptied()
        if not request.dry_run:
            for stream in removed:
                _remove(workspace, stream)
            workspace.blobs.erase(banned)
            workspace.append(erasure.STREAM, [BlobsErased(one) for one in erasure.portions(banned)])
        freed = free_blobs(workspace, derived, dry_run=request.dry_run)
    clear_traces(workspace)
    if not (plan.banned or plan.derived):
        raise NotFound("text like that in workspace", request.workspace)
    return Erasure(len(banned) + freed, removed, workspace.position, tuple(plan.found_in)[:LISTED])


def free_blobs(workspace: Writing, hashes: set[Hash], *, dry_run: bool) -> int:
    there = hashes.difference(workspace.blobs.missing(hashes), workspace.blobs.erased(hashes))
    if not dry_run:
        workspace.blobs.free(there)
        workspace.services.keys.erase_answers(workspace.scope)
        workspace.append(erasure.STREAM, [BlobsFreed(one) for one in erasure.portions(there)])
    return len(there)


def clear_traces(workspace: Reading) -> None:
    finish_erasures(workspace.services, wait=True)


def _remove(workspace: Writing, stream: str) -> None:
    """The runs that read it are superseded, as by any removal."""
    kind, _, id = stream.partition("/")
    if kind in _NEEDED:
        raise Conflict(f"{stream} holds the text now. Save it without that, then erase again.")
    note = workspace.get(memory.MEMORY, id) if kind == memory.MEMORY.name else None
    if note and note.status == "approved":
        workspace.append(memory.stream(note.scope, note.scope_id), [memory.MemoryRetired(id)])
    workspace.remove(KINDS[kind], id)
