"""A file's definitions, and how they nest."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from domain.maps.facts import TOP_LEVEL, PartKind, Trait

SMALL_FUNCTION_LINES = 60
"""What is defined inside a function this short is read as part of it."""
DEEPEST_NESTING = 16

_MOST_TELLING_FIRST = list(map(PartKind, ("test", "class", "function", "type", "variable")))


@dataclass
class Definition:
    kind: PartKind
    name: str
    receiver: str
    start: int
    end: int
    first_line: int
    last_line: int
    name_line: int
    head_line: int
    """The last line of its name or parameters."""
    body: Node | None
    traits: tuple[Trait, ...]
    type_parameters: int
    parent: int = TOP_LEVEL
    locals: dict[str, str] = field(default_factory=dict)
    """A function's variables or a class's fields, each with its type if that is written."""


class Definitions(list[Definition]):
    """The definitions that become symbols, in the order of the text, each with its parent."""

    def __init__(self, found: Iterable[Definition]) -> None:
        around: list[int] = []
        for one in sorted(found, key=_order):
            while around and self[around[-1]].end <= one.start:
                around.pop()
            outer = self[around[-1]] if around else None
            if outer and (_absorbs(outer, one) or len(around) >= DEEPEST_NESTING):
                continue
            if outer and _is_typedef_of(outer, one):
                around.pop()
            one.parent = around[-1] if around else TOP_LEVEL
            around.append(len(self))
            self.append(one)
        self._starts = [one.start for one in self]

    def owner_at(self, start: int) -> int:
        """The innermost definition around a byte."""
        index = bisect_right(self._starts, start) - 1
        while index != TOP_LEVEL and self[index].end <= start:
            index = self[index].parent
        return index

    def outward(self, index: int) -> Iterator[Definition]:
        while index != TOP_LEVEL:
            yield self[index]
            index = self[index].parent


def _order(one: Definition) -> tuple[int, int, int, bool, bool]:
    """Where two patterns match one node, the more specific match comes first."""
    is_no_name = one.name.isupper() or one.name.startswith("(")  # a macro, or a whole declarator
    return one.start, -one.end, _MOST_TELLING_FIRST.index(one.kind), not one.receiver, is_no_name


def _is_typedef_of(outer: Definition, inner: Definition) -> bool:
    """In `typedef struct node {…} node_t`, the struct is no member of the typedef."""
    is_named_after = outer.body is None and outer.name_line >= inner.last_line
    is_type = inner.kind in (PartKind.CLASS, PartKind.TYPE)
    return outer.kind == PartKind.TYPE and is_type and is_named_after


def _absorbs(outer: Definition, inner: Definition) -> bool:
    if (outer.start, outer.end) == (inner.start, inner.end) or outer.kind == PartKind.TEST:
        return True
    is_small = outer.last_line - outer.first_line < SMALL_FUNCTION_LINES
    if outer.kind == PartKind.FUNCTION and (is_small or Trait.PROTOTYPE in inner.traits):
        outer.locals[inner.name] = ""
        return True
    return False
