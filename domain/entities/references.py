"""Which entities name which others. What is named must exist, and cannot be removed."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from domain.entities.card import ARTIFACT, CARD, COMMENT, TEMPLATE, WORK_ORDER
from domain.entities.configuration import (
    CREW,
    FACTORY,
    PRODUCT_LINK,
    SKILL,
    STATION,
    TOOL_POLICY,
    WORKER,
    WORKFLOW,
)
from domain.entities.delivery import PRODUCTION_ISSUE, PULL_REQUEST, REVERT
from domain.entities.kind import Kind
from domain.entities.memory import MEMORY, Memory
from domain.entities.source import COLLECTION, NODE, SOURCE


class Reference(NamedTuple):
    holder: Kind[Any]
    field: str
    target: Kind[Any]
    is_parent: bool = False
    """The holder is filed under the target, and so is found without reading bodies."""
    is_checked: bool = True
    """The target must exist when the holder is saved."""
    is_use: bool = True
    """The target cannot be removed while the holder names it."""
    is_content: bool = False
    """A new target of the same id would take the holder for its own."""
    applies: Callable[[Any], bool] = lambda holder: True

    def ids_in(self, holder: object) -> Sequence[str]:
        named = attrgetter(self.field)(holder) if holder and self.applies(holder) else None
        return [named] if isinstance(named, str) else named or ()


def _scope_of_memory(level: Kind[Any]) -> Reference:
    def applies(note: Memory) -> bool:
        return note.scope == level.name and note.status in ("proposed", "approved")

    return Reference(MEMORY, "scope_id", level, is_content=True, applies=applies)


REFERENCES = (
    Reference(WORKER, "skill", SKILL),
    Reference(WORKER, "collections", COLLECTION),
    *(Reference(CREW, field, WORKER) for field in ("leader", "members", "reviewers")),
    Reference(FACTORY, "collections", COLLECTION),
    Reference(WORKFLOW, "factory", FACTORY, is_parent=True),
    Reference(STATION, "workflow", WORKFLOW, is_parent=True),
    Reference(STATION, "worker", WORKER),
    Reference(STATION, "crew", CREW),
    Reference(STATION, "tool_policy", TOOL_POLICY),
    Reference(STATION, "grants.routes", WORKFLOW, is_checked=False),
    Reference(NODE, "product_link", PRODUCT_LINK),
    Reference(NODE, "stands_for_factory", FACTORY, is_checked=False),
    Reference(SOURCE, "collection", COLLECTION, is_parent=True, is_content=True),
    Reference(CARD, "workflow", WORKFLOW),
    Reference(CARD, "station", STATION),
    Reference(CARD, "work_order", WORK_ORDER, is_parent=True),
    Reference(CARD, "template", TEMPLATE),
    _scope_of_memory(FACTORY),
    _scope_of_memory(WORKFLOW),
    _scope_of_memory(STATION),
    # The first two are removed with their card. The others record what happened, and outlast it.
    *(
        Reference(kind, "card", CARD, is_use=False)
        for kind in (COMMENT, ARTIFACT, PULL_REQUEST, PRODUCTION_ISSUE, REVERT)
    ),
)
