"""Reading PHP's chains of calls, and the literals that they are given."""

import re
from typing import TYPE_CHECKING, NamedTuple

from infrastructure.frameworks import Source
from infrastructure.frameworks.calls import is_too_long

if TYPE_CHECKING:
    from tree_sitter import Node

Items = dict[int | str, "Node"]
"""A call's arguments or an array's elements, each by its name or else its position."""


class Call(NamedTuple):
    name: str
    line: int
    given: Items


def chain(source: Source, node: "Node") -> tuple[str, list[Call]]:
    """The class or variable that a chain of calls starts from, and those calls in order."""
    calls = []
    while node.type in ("member_call_expression", "scoped_call_expression"):
        name = node.child_by_field_name("name") or node
        given = items(source, node.child_by_field_name("arguments"))
        calls.append(Call(source.written(name), name.start_point[0] + 1, given))
        node = node.children[0]
    return source.written(node), calls[::-1]


def items(source: Source, node: "Node | None") -> Items:
    """What is no list is its own only item."""
    if node is None or node.type not in ("arguments", "array_creation_expression"):
        return {0: node} if node else {}
    found: Items = {}
    for item in (one for one in node.named_children if not one.is_extra):
        if pieces := [one for one in item.named_children if not one.is_extra]:
            key = source.written(pieces[0]).strip("'\"") if pieces[1:] else len(found)
            found[key] = pieces[-1]
    return found


def string(source: Source, node: "Node | None") -> str | None:
    """A string's value, with `${NAME}` for each name in it. None if it is no string."""
    if node is None or is_too_long(node):
        return None
    written = source.written(node)
    if node.type == "binary_expression":
        return "".join(string(source, one) or "" for one in node.named_children if not one.is_extra)
    if node.type == "encapsed_string":
        written = re.sub(r"\{?\$(?:\w+->)*(\w+)\}?", r"${\1}", written)
    if node.type in ("string", "encapsed_string"):
        return written[1:-1].replace("\\\\", "\\")
    if "function" in node.type and node.type != "function_call_expression":
        return None
    words = re.findall(r"\w+", written)
    return f"${{{words[-1]}}}" if words and node.type != "array_creation_expression" else None


def strings(source: Source, nodes: Items) -> list[str]:
    """The strings among these items, and in those that are lists."""
    flat = (one for node in nodes.values() for one in items(source, node).values())
    return [value for one in flat if (value := string(source, one)) is not None]
