"""Questions about a map's dependencies as a whole: their cycles and their hubs."""

from msgspec import Struct

from application.core.context import Context
from application.maps.opening import Listed, ListQuery, Named, Warnings, open_map, warnings_of
from domain.identity import Hash
from projections.graph.queries import lookup
from projections.graph.queries.dependencies import Dependencies, Hub, counted_edges
from projections.graph.queries.elements import MapEdge
from projections.graph.queries.overview import Level


class DependencyQuery(ListQuery, frozen=True):
    level: Level = Level.FILE
    within: Named | None = None
    """A folder or a node. Only dependencies with both ends in it are counted."""
    possible: bool = False
    """Count possible edges as well as certain ones."""
    tests: bool = False
    """Count tests and test files too."""


class GetCycles(DependencyQuery, frozen=True):
    pass


class CycleStep(Struct, frozen=True):
    source: str
    target: str
    edges: Listed[MapEdge]
    """What makes the source depend on the target, each with its line. Imports come first."""


class CycleGroup(Struct, frozen=True):
    members: Listed[str]
    """Each depends on every other, directly or not. Those with the most edges come first."""
    cycle: tuple[CycleStep, ...]
    """A shortest one among them. It is never cut."""


class Cycles(Struct, frozen=True):
    version: Hash
    groups: Listed[CycleGroup]
    warnings: Warnings = ()


def get_cycles(context: Context, request: GetCycles) -> Cycles:
    """List the groups of files or modules that depend on one another, the largest first."""
    version, dependencies, warnings = _dependencies(context, request)
    groups = [
        CycleGroup(
            request.cut(members),
            tuple(CycleStep(one.source, one.target, request.cut(one.edges)) for one in cycle),
        )
        for members, cycle in dependencies.cycles()
    ]
    return Cycles(version, request.cut(groups), warnings)


class GetHubs(DependencyQuery, frozen=True):
    pass


class Hubs(Struct, frozen=True):
    version: Hash
    hubs: Listed[Hub]
    warnings: Warnings = ()


def get_hubs(context: Context, request: GetHubs) -> Hubs:
    """Rank files, modules or symbols by how many others depend on them directly."""
    version, dependencies, warnings = _dependencies(context, request)
    ranked = request.cut(dependencies.most_depended_on())
    hubs = Listed(tuple(map(dependencies.hub, ranked.items)), ranked.omitted)
    return Hubs(version, hubs, warnings)


def _dependencies(
    context: Context, request: DependencyQuery
) -> tuple[Hash, Dependencies, Warnings]:
    opened = open_map(context, request, request.within)
    graph = opened.own_graph()
    within = lookup.region(graph, request.within) if request.within else None
    edges = counted_edges(graph, within, possible=request.possible, tests=request.tests)
    warnings = warnings_of(context, opened, within or graph.files, is_empty=False)
    return opened.version, Dependencies(graph, request.level, edges), warnings
