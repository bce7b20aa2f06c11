"""Choosing the maps and collections that a request reads."""

from datetime import date

from application.context import Query
from application.map_refs import current_maps
from application.workspace import Reading
from domain.configuration import REPOSITORY
from domain.errors import NotFound
from domain.identity import Id
from domain.knowledge import COLLECTION, serves
from domain.system_map import Ref
from projections.library import Library


class Consult(Query, frozen=True, kw_only=True):
    repositories: tuple[Id, ...] | None = None
    """Read only these, and the collections that serve them. By default, everything."""
    refs: dict[Id, Ref] = {}
    """The ref or version to read of a repository. By default, its main branch."""
    today: date | None = None


def library_of(workspace: Reading, request: Consult) -> Library:
    """What a caller reads outside any run."""
    names = request.repositories
    known = [entry.id for entry in workspace.entries(REPOSITORY)] if names is None else names
    if unknown := request.refs.keys() - known:
        raise NotFound("repository", min(unknown))
    collections = sorted(
        entry.id
        for entry in workspace.entries(COLLECTION)
        if names is None or serves(entry.category, names)
    )
    maps, today = current_maps(workspace, known, request.refs), workspace.time.date()
    return workspace.derived.libraries.at(*workspace.at, maps, collections, request.today or today)
