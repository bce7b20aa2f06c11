"""Which added nodes a run may be given. They are the same for all of its participants."""

from collections.abc import Iterator

from application.runs.run_config import RunConfig
from domain.entities.source import Node
from domain.packs.corpus import Address, Relation
from domain.runs import supersession
from domain.runs.watch import Watch
from projections.graph.linking.added_edges import AddedEdge

_RELATIONS = {relation.label: relation for relation in Relation}


def enters(config: RunConfig, node: Node) -> bool:
    """Whether the node belongs in this run's corpus."""
    repositories = _repositories_of(node)
    return (
        node.stands_for_factory in (None, config.workflow.factory)
        and node.stands_for_workspace in (None, config.session.scope.workspace)
        and (node.product_link is None or config.has_link(node.product_link))
        and (not repositories or any(map(config.has_repository, repositories)))
    )


def edges(id: str, node: Node) -> Iterator[AddedEdge]:
    for edge in node.edges:
        target = Address(edge.repository, edge.key)
        yield AddedEdge(Address(None, id), _RELATIONS[edge.relation], target)


def watches(config: RunConfig, id: str, node: Node) -> Iterator[Watch]:
    live = filter(config.has_repository, _repositories_of(node))
    return supersession.of_node(config, id, node, live)


def _repositories_of(node: Node) -> list[str]:
    """The repositories that it belongs to, unless it stands for a factory or a workspace."""
    if node.stands_for_factory or node.stands_for_workspace:
        return []
    return sorted({edge.repository for edge in node.edges if edge.repository})
