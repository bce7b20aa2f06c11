"""A map written out: as generated docs, as data, or as a diagram."""

from functools import cache, lru_cache, partial

from msgspec import Struct

from application.atlases import Listed, ListQuery, MapQuery, Named, open_map
from application.context import Context
from domain.blob import lines_of
from domain.errors import NotFound
from domain.identity import Hash
from projections.documents import read_facts
from projections.generated_docs import GeneratedDocs
from projections.graph import lookup
from projections.graph.atlas import Atlas, MapEdge, MapNode
from projections.graph.mermaid import flowchart
from projections.graph.overview import Level, overview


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
    pages = GeneratedDocs(
        opened.view,
        cache(partial(read_facts, blobs)),
        lru_cache(8)(partial(lines_of, blobs)),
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
    opened = open_map(context, request, request.around)
    atlas = opened.atlas()
    around = lookup.region(atlas, request.around) if request.around else None
    return opened.version, overview(atlas, request.level, around)
