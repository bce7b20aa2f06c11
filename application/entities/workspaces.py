"""Creating and reading workspaces."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from application.core.context import AsOf, Context, Query, Request
from application.core.masking import masked
from application.core.session import Reading, Writing, position_at, reading, writing
from domain.entities.configuration import WORKSPACE, Workspace
from domain.entities.precondition import Expected
from domain.errors import NotFound
from domain.values import Value
from projections.sql.catalog import Catalog


class StoredWorkspace(Struct, frozen=True):
    id: str
    version: int
    position: int
    name: str
    paused: bool


class PutWorkspace(Request, frozen=True):
    name: str = ""
    paused: bool = False
    if_match: Expected = None


def put_workspace(context: Context, request: PutWorkspace) -> StoredWorkspace:
    """Create a workspace, with its defaults and a copy of each shipped skill, or replace it."""
    id = request.workspace
    if not context.caller.may_enter(id):
        raise NotFound("workspace", id)
    with context.services.writer.writing():
        session = Writing(context, id)
        session.expect(WORKSPACE, id, request.if_match)
        is_new = not session.saved(WORKSPACE, id)
        entity = masked(Workspace(request.name, request.paused))
        if is_new:
            session.create(entity)
        else:
            session.save(WORKSPACE, id, entity)
    return replace(_stored(session), position=session.position) if is_new else _stored(session)


class PatchWorkspace(Request, frozen=True):
    name: str | UnsetType = UNSET
    paused: bool | UnsetType = UNSET
    if_match: Expected = None


def patch_workspace(context: Context, request: PatchWorkspace) -> StoredWorkspace:
    """Change the fields given."""
    given = {n: v for n in Workspace.__struct_fields__ if (v := getattr(request, n)) is not UNSET}
    with writing(context, request) as session:
        session.expect(WORKSPACE, request.workspace, request.if_match)
        patched = replace(session.get(WORKSPACE, request.workspace), **given)
        session.save(WORKSPACE, request.workspace, masked(patched))
    return _stored(session)


class GetWorkspace(Query, frozen=True):
    pass


def get_workspace(context: Context, request: GetWorkspace) -> StoredWorkspace:
    """Read the workspace."""
    return _stored(reading(context, request))


class ListWorkspaces(Value, frozen=True):
    as_of: AsOf = None


class Workspaces(Struct, frozen=True):
    items: tuple[StoredWorkspace, ...]


def list_workspaces(context: Context, request: ListWorkspaces) -> Workspaces:
    """List the workspaces that the caller may enter."""
    position = position_at(context, request.as_of)
    ids = context.services.read_models[Catalog].subjects(
        context.caller.organization, position, WORKSPACE.name
    )
    entered = filter(context.caller.may_enter, ids)
    return Workspaces(tuple(_stored(Reading(context, id, position)) for id in entered))


def _stored(session: Reading) -> StoredWorkspace:
    id = session.scope.workspace
    entity, saved = session.get(WORKSPACE, id), session.saved(WORKSPACE, id)
    assert saved
    return StoredWorkspace(id, saved.version, saved.position, entity.name, entity.paused)
