"""Questions about a map. Wherever a node is asked for, its key or an unambiguous name will do."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from application.atlases import OpenMap
from application.context import Context, PageSize, Query
from application.workspace import reading
from domain.blob import body_of
from domain.errors import NotFound
from domain.identity import Hash, Id
from domain.paths import Purpose, purpose_of
from domain.system_map import Ref
from projections.documents import read_facts
from projections.graph import comparison, lookup, reach
from projections.graph.atlas import Atlas, MapEdge, MapNode
from projections.graph.mermaid import flowchart
from projections.graph.overview import Level, overview
from projections.graph.reach import Affected
from projections.pages import Pages

T = TypeVar("T")

LISTED = 50
DEPTH = 3

Named = Annotated[str, Meta(min_length=1, pattern=r"\S")]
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


class Listed(Struct, Generic[T], frozen=True):
    items: tuple[T, ...]
    omitted: int
    """How many more there are, past the limit."""


class MapQuery(Query, frozen=True, kw_only=True):
    repository: Id
    ref: Ref | None = None
    """A ref, or a version's id. By default, the main branch."""


class ListQuery(MapQuery, frozen=True, kw_only=True):
    limit: PageSize = LISTED
    """The most entries in each list of the answer."""

    def cut(self, items: Sequence[T]) -> Listed[T]:
        return Listed(tuple(items[: self.limit]), max(len(items) - self.limit, 0))


def _open(context: Context, request: MapQuery, *typed: str | None) -> OpenMap:
    limits = context.services.limits
    limits.check("page_rows", "The list", request.limit if isinstance(request, ListQuery) else 0)
    for text in filter(None, typed):
        limits.check("query_characters", "The name", len(text))
    return OpenMap(reading(context, request), request.repository, request.ref)


class FindNodes(ListQuery, frozen=True):
    query: str = ""
    kind: NodeKind | None = None


class FoundNodes(Struct, frozen=True):
    version: Hash
    nodes: Listed[MapNode]


def find_nodes(context: Context, request: FindNodes) -> FoundNodes:
    """Find nodes by name, key or path, and endpoints by a request that they would answer."""
    opened = _open(context, request, request.query)
    found = lookup.find(opened.atlas(), request.query)
    wanted = [node for node in found if request.kind in (None, node.kind)]
    return FoundNodes(opened.version, request.cut(wanted))


class GetNeighbours(ListQuery, frozen=True):
    node: Named


class Neighbours(Struct, frozen=True):
    version: Hash
    node: MapNode
    outgoing: Listed[MapEdge]
    incoming: Listed[MapEdge]


def get_neighbours(context: Context, request: GetNeighbours) -> Neighbours:
    """List the edges at a node, the certain ones first."""
    opened = _open(context, request, request.node)
    node = lookup.single(atlas := opened.atlas(), request.node)
    edges = [edge for edge in atlas.edges if node.key in (edge.source, edge.target)]
    edges.sort(key=lambda edge: (not edge.certain, edge.relation, edge.identity))
    return Neighbours(
        opened.version,
        node,
        outgoing=request.cut([edge for edge in edges if edge.source == node.key]),
        incoming=request.cut([edge for edge in edges if edge.target == node.key]),
    )


class GetPath(MapQuery, frozen=True):
    start: Named
    end: Named


class MapPath(Struct, frozen=True):
    version: Hash
    edges: tuple[MapEdge, ...] | None
    """In order from the start. Null if nothing joins the two, and empty if one holds the other."""


def get_path(context: Context, request: GetPath) -> MapPath:
    """Find the shortest chain of edges between two nodes, or between things that they contain."""
    opened = _open(context, request, request.start, request.end)
    atlas = opened.atlas()
    edges = reach.path(atlas, *(lookup.region(atlas, one) for one in (request.start, request.end)))
    return MapPath(opened.version, None if edges is None else tuple(edges))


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


def get_impact(context: Context, request: GetImpact) -> Impact:
    """Say what a change could affect, and which tests cover it."""
    opened = _open(context, request, *request.changed)
    atlas = opened.atlas()
    changed = {key for one in request.changed for key in lookup.region(atlas, one)}
    affected = reach.impact(atlas, changed, request.depth)
    files = reach.by_file(atlas, affected)
    is_test = {one.node.key: purpose_of(one.node.key) == Purpose.TEST for one in files}
    return Impact(
        opened.version,
        files=request.cut([one for one in files if one.distance and not is_test[one.node.key]]),
        endpoints=request.cut([one for one in affected if one.node.kind == "endpoint"]),
        test_files=request.cut([one for one in files if is_test[one.node.key]]),
        tests=request.cut([one for one in affected if one.node.kind == "test"]),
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
    after = _open(context, request)
    before = OpenMap(after.workspace, request.repository, request.base)
    old, new = before.own_atlas(), after.own_atlas()
    rewritten = comparison.rewritten(after.workspace.blobs, before.view.files, after.view.files)
    return MapChanges(
        before.version,
        after.version,
        added=request.cut(comparison.nodes_only_in(new, old)),
        removed=request.cut(comparison.nodes_only_in(old, new)),
        changed=request.cut([new.nodes[key] for key in rewritten]),
        added_edges=request.cut(comparison.edges_only_in(new, old)),
        removed_edges=request.cut(comparison.edges_only_in(old, new)),
    )


class GetDocs(ListQuery, frozen=True):
    node: Named | None = None
    """A service or a module. By default all of them, the services first."""


class DocPage(Struct, frozen=True):
    key: str
    sections: dict[str, str]
    """Markdown, under each title."""


class Docs(Struct, frozen=True):
    version: Hash
    pages: Listed[DocPage]


def get_docs(context: Context, request: GetDocs) -> Docs:
    """Read the pages generated for a version's services and modules."""
    opened = _open(context, request, request.node)
    blobs, chart = opened.workspace.blobs, opened.view.chart
    paged = {node: one for node, one in chart.items() if one.folder is not None}
    nodes = sorted(paged, key=lambda node: (paged[node].shape, node))
    if request.node:
        wanted = request.node.removeprefix("./").removesuffix("/") or "."
        nodes = [
            node
            for node in nodes
            if wanted in (paged[node].key, paged[node].name, *paged[node].aliases)
            or wanted == (paged[node].folder or ".")
        ]
        if not nodes:
            raise NotFound("service or module", request.node)
    pages = Pages(
        opened.view,
        cache(partial(read_facts, blobs)),
        lambda blob: body_of(blobs, blob).decode().split("\n"),
        request.limit,
        summaries=True,
    )
    shown = request.cut(nodes)
    written = (
        DocPage(chart[node].key, {one.title: one.text for one in pages.sections(node)})
        for node in shown.items
    )
    return Docs(opened.version, Listed(tuple(written), shown.omitted))


class ExportMap(MapQuery, frozen=True):
    level: Level = Level.SYMBOL
    around: Named | None = None
    """A folder or a node. Only it and what it is joined to are kept."""


class MapExport(Struct, frozen=True):
    version: Hash
    nodes: tuple[MapNode, ...]
    edges: tuple[MapEdge, ...]


def export_map(context: Context, request: ExportMap) -> MapExport:
    """Give every node and edge, down to a level."""
    version, atlas = _overview(context, request)
    return MapExport(version, tuple(atlas.nodes.values()), tuple(atlas.edges))


class DrawMap(ExportMap, frozen=True):
    level: Level = Level.MODULE


class Diagram(Struct, frozen=True):
    version: Hash
    mermaid: str


def draw_map(context: Context, request: DrawMap) -> Diagram:
    """Draw the map as a Mermaid flowchart, down to a level."""
    version, atlas = _overview(context, request)
    return Diagram(version, flowchart(atlas))


def _overview(context: Context, request: ExportMap) -> tuple[Hash, Atlas]:
    opened = _open(context, request, request.around)
    atlas = opened.atlas()
    around = lookup.region(atlas, request.around) if request.around else None
    return opened.version, overview(atlas, request.level, around)
