"""Which added nodes a run may be given. They are the same for all of its participants."""

from collections.abc import Iterator

from application.runs.run_config import RunConfig
from domain.entities.configuration import PRODUCT_LINK, REPOSITORY
from domain.entities.source import NODE, Node
from domain.packs.corpus import Address, Relation
from domain.runs.watch import Watch
from projections.graph.linking.bridges import Bridge

_RELATIONS = {relation.label: relation for relation in Relation}


def enters(run_config: RunConfig, node: Node) -> bool:
    repositories = _tied_to(node)
    return (
        node.stands_for_factory in (None, run_config.workflow.factory)
        and node.stands_for_workspace in (None, run_config.session.scope.workspace)
        and (node.product_link is None or run_config.has_link(node.product_link))
        and (not repositories or any(map(run_config.has_repository, repositories)))
    )


def bridges(id: str, node: Node) -> Iterator[Bridge]:
    for edge in node.edges:
        target = Address(edge.repository, edge.key)
        yield Bridge(Address(None, id), _RELATIONS[edge.relation], target)


def watches(run_config: RunConfig, id: str, node: Node) -> Iterator[Watch]:
    """The node, and whatever let it enter."""
    yield run_config.watch(NODE, id)
    if node.product_link:
        yield run_config.watch(PRODUCT_LINK, node.product_link)
    for name in filter(run_config.has_repository, _tied_to(node)):
        yield run_config.watch(REPOSITORY, name, "live")
        yield run_config.attachment_watch(name)


def _tied_to(node: Node) -> list[str]:
    """The repositories that it belongs to, unless it stands for a factory or a workspace."""
    if node.stands_for_factory or node.stands_for_workspace:
        return []
    return sorted({edge.repository for edge in node.edges if edge.repository})
