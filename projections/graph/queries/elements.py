"""The nodes and edges of a map, as answers show them."""

from msgspec import UNSET, Struct

from domain.maps.facts import Lines, MaybeCell

CONTAINS = "contains"


class MapNode(Struct, frozen=True, gc=False):
    key: str
    """`path`, `path::Class.method` or `kind:name`. It holds across versions."""
    kind: str
    name: str
    path: str | None = None
    lines: Lines | None = None
    cell: MaybeCell = UNSET
    """Where the lines are in a notebook."""


class MapEdge(Struct, frozen=True, gc=False):
    source: str
    relation: str
    target: str
    certain: bool = True
    path: str | None = None
    """With `line`, the first place that shows it."""
    line: int | None = None
    cell: MaybeCell = UNSET

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.source, self.relation, self.target


def symbol_key(path: str, name: str) -> str:
    return f"{path}::{name}"
