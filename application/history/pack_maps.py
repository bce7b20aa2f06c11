"""Which map of each repository a pack was made from, or why it had none."""

from typing import Literal

from msgspec import Struct

from application.core.session import Reading
from application.maps.refs import is_live
from application.runs.run_config import RunConfig
from domain.identity import Hash
from domain.runs.selection import SelectionRecorded


class MapUse(Struct, frozen=True):
    repository: str
    status: Literal["read", "held_out", "not_live", "no_map"]
    version: Hash | None = None
    refs: tuple[str, ...] = ()
    """Those that stood at this version then. There are none if they had all moved on."""


def maps_used(then: RunConfig, selection: SelectionRecorded) -> tuple[MapUse, ...]:
    """One for each repository of the workflow, given the configuration that the selection read."""
    names = sorted(set(then.workflow.repositories))
    return tuple(_use(then.session, selection, name) for name in names)


def _use(then: Reading, selection: SelectionRecorded, repository: str) -> MapUse:
    if selection.order == "baseline":
        return MapUse(repository=repository, status="held_out")
    version = next((pin.version for pin in selection.maps if pin.repository == repository), None)
    if version is None:
        return MapUse(
            repository=repository, status="no_map" if is_live(then, repository) else "not_live"
        )
    refs = then.catalog.refs(repository)
    at_version = tuple(ref for ref in refs if refs[ref] == version)
    return MapUse(repository=repository, status="read", version=version, refs=at_version)
