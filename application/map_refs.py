"""Which version of a map a ref stands for."""

from collections.abc import Iterable, Mapping

from application.workspace import Reading
from domain import system_map
from domain.configuration import REPOSITORY
from domain.errors import NotFound
from domain.identity import Hash
from domain.run_events import MapPin

MAIN_BRANCHES = ("main", "master", "trunk")
NAMED_REFS = 20


def existing_pin(workspace: Reading, repository: str, ref: str | None) -> MapPin:
    if (pin := pin_of(workspace, repository, ref)) is None:
        raise NotFound("map of repository", repository)
    return pin


def pin_of(workspace: Reading, repository: str, ref: str | None) -> MapPin | None:
    """The version at a ref, by default the main branch. None if the repository has no map yet."""
    if ref is None:
        catalog, connection = workspace.services.catalog, workspace.find(REPOSITORY, repository)
        refs = catalog.refs(*workspace.at, repository)
        main = (
            (connection.main_branch if connection else None)
            or next(filter(refs.__contains__, MAIN_BRANCHES), None)
            or catalog.first_ref(*workspace.at, repository)
        )
        return MapPin(repository, refs[main]) if main and main in refs else None
    if version := version_at(workspace, repository, ref):
        return MapPin(repository, version)
    raise NotFound(f"map of repository {repository!r} at", ref, _known_refs(workspace, repository))


def _known_refs(workspace: Reading, repository: str) -> str:
    refs = workspace.services.catalog.refs(*workspace.at, repository)
    if not refs:
        return "It has no map yet. `satchel index` makes one."
    named = sorted(refs, key=lambda ref: (ref.startswith(system_map.WORKTREE), ref))[:NAMED_REFS]
    more = f", and {len(refs) - len(named)} more" if len(refs) > len(named) else ""
    return f"It has maps at: {', '.join(named)}{more}."


def version_at(workspace: Reading, repository: str, ref: str) -> Hash | None:
    """The version that a ref, or a version's own id, stands for."""
    if last := workspace.last(system_map.stream(repository, ref)):
        return str(last.event.version)
    return ref if workspace.services.catalog.has_version(*workspace.at, repository, ref) else None


def current_maps(
    workspace: Reading, repositories: Iterable[str], refs: Mapping[str, str]
) -> tuple[MapPin, ...]:
    """The newest map of each repository that has one and whose connection is live."""
    live = (name for name in sorted(set(repositories)) if is_live(workspace, name))
    return tuple(filter(None, (pin_of(workspace, name, refs.get(name)) for name in live)))


def is_live(workspace: Reading, repository: str) -> bool:
    connection = workspace.find(REPOSITORY, repository)
    return connection is not None and connection.live
