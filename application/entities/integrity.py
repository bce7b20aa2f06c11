"""Keeping the references between entities whole."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from application.core.session import Writing
from domain.entities.kind import Kind
from domain.entities.references import REFERENCES, Reference
from domain.errors import Conflict, Invalid, NotFound

NAMED_USERS = 10


def require_targets(
    session: Writing, kind: Kind[Any], id: str, entity: object, *, within: str | None
) -> None:
    """Only what a save adds is checked, so an entity can always be saved as it was read."""
    for reference in (one for one in REFERENCES if one.holder is kind and one.is_checked):
        target = reference.target
        for other in reference.ids_in(entity):
            if session.saved(target, other):
                continue
            if reference.field == within:
                raise NotFound(target.label, other)
            if other not in reference.ids_in(session.find(kind, id)):
                raise Invalid(
                    f"`{reference.field}` names the {target.label} {other!r}, and there is none."
                )


def require_unused(session: Writing, kind: Kind[Any], id: str) -> None:
    uses = (one for one in REFERENCES if one.target is kind and one.is_use)
    if users := _listed(session, uses, id):
        raise Conflict(f"The {kind.label} {id!r} is in use by {users}. Change those first.")


def require_no_leftovers(session: Writing, kind: Kind[Any], id: str) -> None:
    """A store may hold the contents of an entity that was removed while it had some."""
    if session.last(kind.stream(id)) and not session.saved(kind, id):
        contents = (one for one in REFERENCES if one.target is kind and one.is_content)
        if left := _listed(session, contents, id):
            raise Conflict(
                f"An earlier {kind.label} {id!r} was removed, and left behind {left}. "
                "Move, remove or retire those first, or choose another id."
            )


def _listed(session: Writing, references: Iterable[Reference], id: str) -> str:
    found = (holder for one in references for holder in _holders(session, one, id))
    names = list(dict.fromkeys(first := list(islice(found, NAMED_USERS + 1))))
    return ", ".join(names[:NAMED_USERS]) + " and more" * (len(first) > NAMED_USERS)


def _holders(session: Writing, reference: Reference, id: str) -> Iterator[str]:
    kind = reference.holder
    if reference.is_parent:
        holders = session.children(kind, id)
    else:
        holders = [name for name, one in session.every(kind) if id in reference.ids_in(one)]
    return (f"{kind.label} {holder!r}" for holder in holders)
