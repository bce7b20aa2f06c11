"""A map written out: as generated docs, as data, or as a diagram."""

from functools import cache, lru_cache, partial

from msgspec import Struct

from application.core.context import Context
from application.maps.opening import Listed, ListQuery, MapQuery, Named, open_map
from domain.errors import NotFound
from domain.identity import Hash
from domain.log.blob import lines_of
from projections.core.documents import read_facts
from projections.graph.queries import lookup
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph
from projections.graph.queries.mermaid import flowchart
from projections.graph.queries.overview import Level, overview
from projections.packs.generated_docs import GeneratedDocs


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
    opened = open_map(context, request, request.node)
    blobs, components = opened.session.blobs, opened.view.component_table
    paged = {node: one for node, one in components.items() if one.folder is not None}
    nodes = sorted(paged, key=lambda node: (paged[node].shape, node))
    if request.node:
        wanted = request.node.removeprefix("./").removesuffix("/") or "."
        as_imported = "/" + wanted.replace("::", "/").replace(".", "/")
        nodes = [
            node
            for node in nodes
            if wanted in (paged[node].key, paged[node].name, *paged[node].aliases)
            or wanted == (paged[node].folder or ".")
        ] or [node for node in nodes if f"/{paged[node].folder}".endswith(as_imported)]
        if not nodes:
            raise NotFound("service or module", request.node)
    pages = GeneratedDocs(
        opened.view,
        cache(partial(read_facts, blobs)),
        lru_cache(8)(partial(lines_of, blobs)),
        request.limit,
        summaries=True,
    )
    shown = request.cut(nodes)
    written = (
        DocPage(components[node].key, {one.title: one.text for one in pages.sections(node)})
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
    version, graph = _overview(context, request)
    return MapExport(version, tuple(graph.nodes.values()), tuple(graph.edges))


class DrawMap(ExportMap, frozen=True):
    level: Level = Level.MODULE


class Diagram(Struct, frozen=True):
    version: Hash
    mermaid: str


def draw_map(context: Context, request: DrawMap) -> Diagram:
    """Draw the map as a Mermaid flowchart, down to a level."""
    version, graph = _overview(context, request)
    return Diagram(version, flowchart(graph))


def _overview(context: Context, request: ExportMap) -> tuple[Hash, KeyedGraph]:
    opened = open_map(context, request, request.around)
    graph = opened.graph()
    around = lookup.region(graph, request.around) if request.around else None
    return opened.version, overview(graph, request.level, around)
