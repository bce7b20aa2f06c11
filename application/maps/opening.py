"""Opening the map that a question is about, with the incidents and added nodes that touch it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from application.core.context import Context, PageSize, Query
from application.core.session import Reading, reading
from application.maps.refs import existing_pin
from domain.entities.configuration import PRODUCT_LINK
from domain.entities.delivery import INCIDENT
from domain.entities.source import NODE
from domain.identity import Hash, Id
from domain.log.blob import from_blob
from domain.maps.version import MapVersion, Ref, files_in
from domain.packs.corpus import Relation, Shape
from domain.text.paths import normal
from projections.graph.queries import gaps
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph, keyed_graph_of
from projections.packs.view import View
from projections.sql.catalog import Filter

T = TypeVar("T")

LISTED = 50

Named = Annotated[str, Meta(min_length=1, pattern=r"\S")]
Warnings = Annotated[
    tuple[str, ...], Meta(description="Where the map lacks edges, or has only possible ones.")
]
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
    def __init__(self, session: Reading, repository: str, ref: str | None) -> None:
        self.session = session
        self.repository = repository
        pin = existing_pin(session, repository, ref)
        self.version: Hash = pin.version
        self.view: View = session.indexed_map(pin).view

    def own_graph(self) -> KeyedGraph:
        """The graph of the version alone."""
        return keyed_graph_of(self.view, self.session.blobs)

    def graph(self) -> KeyedGraph:
        """With the incidents and added nodes that touch it, which are read for each question."""
        own = self.own_graph()
        additions = [*self._incidents(own), *self._added_nodes()]
        nodes = [node for node, edges in additions if edges]
        edges = [edge for _, edges in additions for edge in edges]
        return own.extended(nodes, edges) if nodes else own

    def _incidents(self, own: KeyedGraph) -> Iterator[_Addition]:
        """An open incident depends on its service, or on the files under its path."""
        services = self.view.component_table.of_shape(Shape.SERVICE).values()
        for entry, incident in self.session.all(INCIDENT, Filter(category="open")):
            node = MapNode(f"incident:{entry.id}", "incident", incident.title)
            place = normal(incident.component)
            keys = [one.key for one in services if place in (one.key, one.name, *one.aliases)]
            keys = keys or ([place] if place in own.nodes else own.under(place))
            yield node, [MapEdge(node.key, Relation.DEPENDS_ON.label, key) for key in keys]

    def _added_nodes(self) -> Iterator[_Addition]:
        for entry, added in self.session.all(NODE):
            link = self.session.find(PRODUCT_LINK, added.product_link)
            if added.product_link is None or (link and link.active):
                node = MapNode(f"node:{entry.id}", "node", added.name)
                here = (one for one in added.edges if one.repository == self.repository)
                yield node, [MapEdge(node.key, one.relation, one.key) for one in here]


def warnings_of(
    context: Context, opened: OpenMap, *regions: Collection[str], is_empty: bool
) -> Warnings:
    """What an answer about these sets of nodes may lack. An empty one may lack more."""
    found = list(gaps.gaps_at(opened.own_graph(), regions, context.services.matches_by_name))
    if is_empty:
        root = from_blob(blobs := opened.session.blobs, opened.version, MapVersion)
        found += gaps.unread_source(files_in(blobs, root.files), set().union(*regions))
    return tuple(found)


def open_map(context: Context, request: MapQuery, *typed: str | None) -> OpenMap:
    limits = context.services.limits
    limits.check("page_rows", "The list", request.limit if isinstance(request, ListQuery) else 0)
    for text in filter(None, typed):
        limits.check("query_characters", "The name", len(text))
    return OpenMap(reading(context, request), request.repository, request.ref)
