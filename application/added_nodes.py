"""Which added nodes a run may be given. They are the same for all of its participants."""

from collections.abc import Iterator

from application.setting import Setting
from domain.configuration import PRODUCT_LINK, REPOSITORY
from domain.knowledge import NODE, Node
from domain.pack.corpus import Address, Relation
from domain.watch import Watch
from projections.graph.bridges import Bridge

_RELATIONS = {relation.label: relation for relation in Relation}


def enters(setting: Setting, node: Node) -> bool:
    repositories = _tied_to(node)
    return (
        node.stands_for_factory in (None, setting.workflow.factory)
        and node.stands_for_workspace in (None, setting.workspace.scope.workspace)
        and (node.product_link is None or setting.has_link(node.product_link))
        and (not repositories or any(map(setting.has_repository, repositories)))
    )


def bridges(id: str, node: Node) -> Iterator[Bridge]:
    for edge in node.edges:
        target = Address(edge.repository, edge.key)
        yield Bridge(Address(None, id), _RELATIONS[edge.relation], target)


def watches(setting: Setting, id: str, node: Node) -> Iterator[Watch]:
    """The node, and whatever let it enter."""
    yield setting.watch(NODE, id)
    if node.product_link:
        yield setting.watch(PRODUCT_LINK, node.product_link)
    for name in filter(setting.has_repository, _tied_to(node)):
        yield setting.watch(REPOSITORY, name, "live")
        yield setting.attachment_watch(name)


def _tied_to(node: Node) -> list[str]:
    """The repositories that it belongs to, unless it stands for a factory or a workspace."""
    if node.stands_for_factory or node.stands_for_workspace:
        return []
    return sorted({edge.repository for edge in node.edges if edge.repository})
