"""Choosing the maps and collections that a request reads."""

from datetime import date

from application.core.context import Query
from application.core.session import Reading
from application.maps.refs import current_maps
from domain.entities.configuration import REPOSITORY
from domain.entities.source import COLLECTION, serves
from domain.errors import NotFound
from domain.identity import Id
from domain.maps.version import Ref
from projections.knowledge.pages import Knowledge


class Consult(Query, frozen=True, kw_only=True):
    repositories: tuple[Id, ...] | None = None
    """Read only these, and the collections that serve them. By default, everything."""
    refs: dict[Id, Ref] = {}
    """The ref or version to read of a repository. By default, its main branch."""
    today: date | None = None


def knowledge_of(session: Reading, request: Consult) -> Knowledge:
    """What a caller reads outside any run."""
    names = request.repositories
    known = [entry.id for entry in session.entries(REPOSITORY)] if names is None else names
    if unknown := request.refs.keys() - known:
        raise NotFound("repository", min(unknown))
    collections = sorted(
        entry.id
        for entry in session.entries(COLLECTION)
        if names is None or serves(entry.category, names)
    )
    maps, today = current_maps(session, known, request.refs), session.time.date()
    return session.knowledge(maps, collections, request.today or today)
