"""Questions about a map. Wherever a node is asked for, its key or an unambiguous name will do."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from application.core.context import Context
from application.maps.opening import (
    Listed,
    ListQuery,
    MapQuery,
    Named,
    OpenMap,
    Warnings,
    open_map,
    warnings_of,
)
from domain.identity import Hash
from domain.maps.version import Ref
from domain.text.paths import Purpose, purpose_of
from projections.graph.queries import comparison, lookup, reach
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.reach import Affected

DEPTH = 3

NodeKind = Literal[
    "file",
    "symbol",
    "test",
    "module",
    "service",
    "endpoint",
    "data-entity",
    "outside-system",
    "incident",
    "node",
]


class FindNodes(ListQuery, frozen=True):
    query: str = ""
    kind: NodeKind | None = None


class FoundNodes(Struct, frozen=True):
    version: Hash
    nodes: Listed[MapNode]


def find_nodes(context: Context, request: FindNodes) -> FoundNodes:
    """Find nodes by name, key or path, and endpoints by a request that they would answer."""
    opened = open_map(context, request, request.query)
    found = lookup.find(opened.graph(), request.query)
    wanted = [node for node in found if request.kind in (None, node.kind)]
    return FoundNodes(opened.version, request.cut(wanted))


class GetNeighbours(ListQuery, frozen=True):
    node: Named


class Neighbours(Struct, frozen=True):
    version: Hash
    node: MapNode
    outgoing: Listed[MapEdge]
    incoming: Listed[MapEdge]
    warnings: Warnings = ()


def get_neighbours(context: Context, request: GetNeighbours) -> Neighbours:
    """List the edges at a node, the certain ones first."""
    opened = open_map(context, request, request.node)
    node = lookup.single(graph := opened.graph(), request.node)
    edges = [edge for edge in graph.edges if node.key in (edge.source, edge.target)]
    edges.sort(key=lambda edge: (not edge.certain, edge.relation, edge.identity))
    is_unused = not graph.times_used[node.key]
    return Neighbours(
        version=opened.version,
        node=node,
        outgoing=request.cut([edge for edge in edges if edge.source == node.key]),
        incoming=request.cut([edge for edge in edges if edge.target == node.key]),
        warnings=warnings_of(context, opened, graph.within([node.key]), is_empty=is_unused),
    )


class GetPath(MapQuery, frozen=True):
    start: Named
    end: Named


class MapPath(Struct, frozen=True):
    version: Hash
    edges: tuple[MapEdge, ...] | None
    """In order from the start. Null if nothing joins the two, and empty if one holds the other."""
    warnings: Warnings = ()


def get_path(context: Context, request: GetPath) -> MapPath:
    """Find the shortest chain of edges between two nodes, or between things that they contain."""
    opened = open_map(context, request, request.start, request.end)
    graph = opened.graph()
    starts, ends = lookup.region(graph, request.start), lookup.region(graph, request.end)
    edges = reach.path(graph, starts, ends)
    warnings = warnings_of(context, opened, starts, ends, is_empty=edges is None)
    return MapPath(opened.version, None if edges is None else tuple(edges), warnings)


class GetImpact(ListQuery, frozen=True):
    changed: Annotated[tuple[Named, ...], Meta(min_length=1, max_length=1000)]
    """Files, folders or any other nodes."""
    depth: Annotated[int, Meta(ge=1, le=1000)] = DEPTH


class Impact(Struct, frozen=True):
    version: Hash
    files: Listed[Affected]
    endpoints: Listed[Affected]
    test_files: Listed[Affected]
    tests: Listed[Affected]
    warnings: Warnings = ()


def get_impact(context: Context, request: GetImpact) -> Impact:
    """Say what a change could affect, and which tests cover it."""
    opened = open_map(context, request, *request.changed)
    graph = opened.graph()
    regions = [lookup.region(graph, one) for one in request.changed]
    affected = reach.impact(graph, set().union(*regions), request.depth)
    files = reach.by_file(graph, affected)
    is_test = {one.node.key: purpose_of(one.node.key) == Purpose.TEST for one in files}
    return Impact(
        version=opened.version,
        files=request.cut([one for one in files if one.distance and not is_test[one.node.key]]),
        endpoints=request.cut([one for one in affected if one.node.kind == "endpoint"]),
        test_files=request.cut([one for one in files if is_test[one.node.key]]),
        tests=request.cut([one for one in affected if one.node.kind == "test"]),
        warnings=warnings_of(
            context, opened, *regions, is_empty=not any(one.distance for one in files)
        ),
    )


class CompareMaps(ListQuery, frozen=True):
    base: Ref
    """The earlier ref or version."""


class MapChanges(Struct, frozen=True):
    base: Hash
    version: Hash
    added: Listed[MapNode]
    removed: Listed[MapNode]
    changed: Listed[MapNode]
    added_edges: Listed[MapEdge]
    removed_edges: Listed[MapEdge]


def compare_maps(context: Context, request: CompareMaps) -> MapChanges:
    """List the nodes and edges that came, went or were rewritten between two versions."""
    after = open_map(context, request)
    before = OpenMap(after.session, request.repository, request.base)
    old, new = before.own_graph(), after.own_graph()
    rewritten = comparison.rewritten(after.session.blobs, before.view.files, after.view.files)
    return MapChanges(
        base=before.version,
        version=after.version,
        added=request.cut(comparison.nodes_only_in(new, old)),
        removed=request.cut(comparison.nodes_only_in(old, new)),
        changed=request.cut([new.nodes[key] for key in rewritten]),
        added_edges=request.cut(comparison.edges_only_in(new, old)),
        removed_edges=request.cut(comparison.edges_only_in(old, new)),
    )
