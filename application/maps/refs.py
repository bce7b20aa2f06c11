"""Which version of a map a ref stands for."""

from collections.abc import Iterable, Mapping

from application.core.session import Reading
from domain.entities.configuration import REPOSITORY
from domain.errors import NotFound
from domain.identity import Hash
from domain.maps import version as versions
from domain.runs.events import MapPin

MAIN_BRANCHES = ("main", "master", "trunk")
NAMED_REFS = 20


def existing_pin(session: Reading, repository: str, ref: str | None) -> MapPin:
    if (pin := pin_of(session, repository, ref)) is None:
        raise NotFound("map of repository", repository)
    return pin


def pin_of(session: Reading, repository: str, ref: str | None) -> MapPin | None:
    """The version at a ref, by default the main branch. None if the repository has no map yet."""
    if ref is None:
        catalog, connection = session.catalog, session.find(REPOSITORY, repository)
        refs = catalog.refs(repository)
        main = (
            (connection.main_branch if connection else None)
            or next(filter(refs.__contains__, MAIN_BRANCHES), None)
            or catalog.first_ref(repository)
        )
        return MapPin(repository, refs[main]) if main and main in refs else None
    if version := version_at(session, repository, ref):
        return MapPin(repository, version)
    raise NotFound(f"map of repository {repository!r} at", ref, _known_refs(session, repository))


def _known_refs(session: Reading, repository: str) -> str:
    refs = session.catalog.refs(repository)
    if not refs:
        return "It has no map yet. `satchel index` makes one."
    named = sorted(refs, key=lambda ref: (ref.startswith(versions.WORKTREE), ref))[:NAMED_REFS]
    more = f", and {len(refs) - len(named)} more" if len(refs) > len(named) else ""
    return f"It has maps at: {', '.join(named)}{more}."


def version_at(session: Reading, repository: str, ref: str) -> Hash | None:
    """The version that a ref, or a version's own id, stands for."""
    if last := session.last(versions.stream(repository, ref)):
        return str(last.event.version)
    return ref if session.catalog.has_version(repository, ref) else None


def current_maps(
    session: Reading, repositories: Iterable[str], refs: Mapping[str, str]
) -> tuple[MapPin, ...]:
    """The newest map of each repository that has one and whose connection is live."""
    live = (name for name in sorted(set(repositories)) if is_live(session, name))
    return tuple(filter(None, (pin_of(session, name, refs.get(name)) for name in live)))


def is_live(session: Reading, repository: str) -> bool:
    connection = session.find(REPOSITORY, repository)
    return connection is not None and connection.live
