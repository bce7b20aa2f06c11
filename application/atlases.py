"""Opening the map that a question is about, with the incidents and added nodes that touch it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from application.context import Context, PageSize, Query
from application.map_refs import existing_pin
from application.workspace import Reading, reading
from domain.configuration import PRODUCT_LINK
from domain.delivery import INCIDENT
from domain.identity import Hash, Id
from domain.knowledge import NODE
from domain.pack.corpus import Relation, Shape
from domain.paths import normal
from domain.system_map import Ref
from projections.catalog import Filter
from projections.graph.atlas import Atlas, MapEdge, MapNode, atlas_of
from projections.view import View

T = TypeVar("T")

LISTED = 50

Named = Annotated[str, Meta(min_length=1, pattern=r"\S")]
_Addition = tuple[MapNode, list[MapEdge]]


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


class OpenMap:
    def __init__(self, workspace: Reading, repository: str, ref: str | None) -> None:
        self.workspace = workspace
        self.repository = repository
        self.version: Hash = existing_pin(workspace, repository, ref).version
        index = workspace.derived.index
        self.view: View = index.map(workspace.scope, repository, self.version).view

    def own_atlas(self) -> Atlas:
        """What the version itself holds."""
        return atlas_of(self.view, self.workspace.blobs)

    def atlas(self) -> Atlas:
        own = self.own_atlas()
        additions = [*self._incidents(own), *self._added_nodes()]
        nodes = [node for node, edges in additions if edges]
        edges = [edge for _, edges in additions for edge in edges]
        return own.extended(nodes, edges) if nodes else own

    def _incidents(self, own: Atlas) -> Iterator[_Addition]:
        """An open incident depends on its service, or on the files under its path."""
        services = self.view.chart.of_shape(Shape.SERVICE).values()
        for entry, incident in self.workspace.all(INCIDENT, Filter(category="open")):
            node = MapNode(f"incident:{entry.id}", "incident", incident.title)
            place = normal(incident.component)
            keys = [one.key for one in services if place in (one.key, one.name, *one.aliases)]
            keys = keys or ([place] if place in own.nodes else own.under(place))
            yield node, [MapEdge(node.key, Relation.DEPENDS_ON.label, key) for key in keys]

    def _added_nodes(self) -> Iterator[_Addition]:
        for entry, added in self.workspace.all(NODE):
            link = self.workspace.find(PRODUCT_LINK, added.product_link)
            if added.product_link is None or (link and link.active):
                node = MapNode(f"node:{entry.id}", "node", added.name)
                here = (one for one in added.edges if one.repository == self.repository)
                yield node, [MapEdge(node.key, one.relation, one.key) for one in here]


def open_map(context: Context, request: MapQuery, *typed: str | None) -> OpenMap:
    limits = context.services.limits
    limits.check("page_rows", "The list", request.limit if isinstance(request, ListQuery) else 0)
    for text in filter(None, typed):
        limits.check("query_characters", "The name", len(text))
    return OpenMap(reading(context, request), request.repository, request.ref)
