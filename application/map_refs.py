"""Which version of a map a ref stands for."""

from collections.abc import Iterable, Mapping

from application.workspace import Reading
from domain import system_map
from domain.configuration import REPOSITORY
from domain.errors import NotFound
from domain.identity import Hash
from domain.run_events import MapPin

MAIN_BRANCHES = ("main", "master", "trunk")


def existing_pin(workspace: Reading, repository: str, ref: str | None) -> MapPin:
    if (pin := pin_of(workspace, repository, ref)) is None:
        raise NotFound("map of repository", repository)
    return pin


def pin_of(workspace: Reading, repository: str, ref: str | None) -> MapPin | None:
    """The version at a ref, by default the main branch. None if the repository has no map yet."""
    if ref is None:
        refs = workspace.services.catalog.refs(*workspace.at, repository)
        connection = workspace.find(REPOSITORY, repository)
        declared = (connection.main_branch,) if connection and connection.main_branch else ()
        usual = declared or (*MAIN_BRANCHES, *sorted(refs))
        main = next((name for name in usual if name in refs), None)
        return None if main is None else MapPin(repository, refs[main])
    if version := version_at(workspace, repository, ref):
        return MapPin(repository, version)
    raise NotFound(f"map of repository {repository!r} at", ref)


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
