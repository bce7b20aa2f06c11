"""Keeping the references between entities whole."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from application.workspace import Writing
from domain.entity import Kind
from domain.errors import Conflict, Invalid, NotFound
from domain.references import REFERENCES, Reference

NAMED_USERS = 10


def require_targets(
    workspace: Writing, kind: Kind[Any], id: str, entity: object, *, within: str | None
) -> None:
    """Only what a save adds is checked, so an entity can always be saved as it was read."""
    for reference in (one for one in REFERENCES if one.holder is kind and one.is_checked):
        target = reference.target
        for other in reference.ids_in(entity):
            if workspace.saved(target, other):
                continue
            if reference.field == within:
                raise NotFound(target.label, other)
            if other not in reference.ids_in(workspace.find(kind, id)):
                raise Invalid(
                    f"`{reference.field}` names the {target.label} {other!r}, and there is none."
                )


def require_unused(workspace: Writing, kind: Kind[Any], id: str) -> None:
    uses = (one for one in REFERENCES if one.target is kind and one.is_use)
    if users := _listed(workspace, uses, id):
        raise Conflict(f"The {kind.label} {id!r} is in use by {users}. Change those first.")


def require_no_leftovers(workspace: Writing, kind: Kind[Any], id: str) -> None:
    """A store may hold the contents of an entity that was removed while it had some."""
    if workspace.last(kind.stream(id)) and not workspace.saved(kind, id):
        contents = (one for one in REFERENCES if one.target is kind and one.is_content)
        if left := _listed(workspace, contents, id):
            raise Conflict(
                f"An earlier {kind.label} {id!r} was removed, and left behind {left}. "
                "Move, remove or retire those first, or choose another id."
            )


def _listed(workspace: Writing, references: Iterable[Reference], id: str) -> str:
    found = (holder for one in references for holder in _holders(workspace, one, id))
    names = list(dict.fromkeys(first := list(islice(found, NAMED_USERS + 1))))
    return ", ".join(names[:NAMED_USERS]) + " and more" * (len(first) > NAMED_USERS)


def _holders(workspace: Writing, reference: Reference, id: str) -> Iterator[str]:
    kind = reference.holder
    if reference.is_parent:
        holders = [holder for _, holder in workspace.children([kind], id)]
    else:
        holders = [name for name, one in workspace.every(kind) if id in reference.ids_in(one)]
    return (f"{kind.label} {holder!r}" for holder in holders)
