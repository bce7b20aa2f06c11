"""Reading the arguments of C#'s calls and attributes."""

import re
from typing import TYPE_CHECKING

from infrastructure.frameworks import Source
from infrastructure.frameworks.calls import is_too_long

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = re.compile(r"\w+(\.\w+)*")
_NAME_OF = re.compile(r"nameof\((?:\w+\.)*(\w+)\)")


def arguments(source: Source, node: "Node | None") -> dict[int | str, "Node"]:
    """Each argument by its name, in lower case, or else by its position."""
    found: dict[int | str, Node] = {}
    for one in node.named_children if node else ():
        if one.named_children and not one.is_extra:
            name = source.written(one.child_by_field_name("name")).lower()
            found[name or len(found)] = one.named_children[-1]
    return found


def string(source: Source, node: "Node | None") -> str | None:
    """A string's value, with `${Name}` for each name in it. None if it is no string."""
    if node is None or is_too_long(node):
        return None
    written = source.written(node)
    if node.type == "binary_expression":
        pieces = [string(source, one) for one in node.named_children if not one.is_extra]
        return None if None in pieces else "".join(filter(None, pieces))
    if node.type == "interpolated_string_expression":
        return re.sub(r"(\{\{|\}\})|\{([^{}]*)\}", _interpolated, written.lstrip("$@").strip('"'))
    if node.type.endswith("string_literal"):
        return written.lstrip("@").strip('"')
    if written.lower() == "string.empty":
        return ""
    return _named(written) if node.type != "null_literal" else None


def _interpolated(piece: re.Match[str]) -> str:
    return piece[1][0] if piece[1] else _named(piece[2].strip()) or "${value}"


def _named(written: str) -> str | None:
    if named := _NAME_OF.fullmatch(written):
        return named[1]
    return f"${{{written}}}" if _NAME.fullmatch(written) else None
