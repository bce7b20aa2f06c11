"""One repository's map, with the incidents and the added nodes that touch it."""

from collections.abc import Iterator

from application.maps import existing_pin
from application.workspace import Reading
from domain.configuration import PRODUCT_LINK
from domain.delivery import INCIDENT
from domain.identity import Hash
from domain.knowledge import NODE
from domain.pack.corpus import Relation, Shape
from projections.catalog import Filter
from projections.graph.atlas import Atlas, MapEdge, MapNode, atlas_of
from projections.view import View

_Addition = tuple[MapNode, list[MapEdge]]


class OpenMap:
    def __init__(self, workspace: Reading, repository: str, ref: str | None) -> None:
        self.workspace = workspace
        self.repository = repository
        self.version: Hash = existing_pin(workspace, repository, ref).version
        index = workspace.services.index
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
            place = incident.component.strip("/")
            keys = [one.key for one in services if place in (one.name, *one.aliases)]
            keys = keys or ([place] if place in own.nodes else own.under(place))
            yield node, [MapEdge(node.key, Relation.DEPENDS_ON.label, key) for key in keys]

    def _added_nodes(self) -> Iterator[_Addition]:
        for entry, added in self.workspace.all(NODE):
            link = self.workspace.find(PRODUCT_LINK, added.product_link)
            if added.product_link is None or (link and link.active):
                node = MapNode(f"node:{entry.id}", "node", added.name)
                here = (one for one in added.edges if one.repository == self.repository)
                yield node, [MapEdge(node.key, one.relation, one.key) for one in here]
