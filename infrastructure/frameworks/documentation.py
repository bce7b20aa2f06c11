"""Telling what documents code from the code itself, in any grammar."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

_PROSE = re.compile(r"comment|^(jsx_text|uninterpreted)$")
_STRING = re.compile(r"(string|string_literal|^sigil)$")
_LABEL = re.compile(
    rb"""(?: @(?:module|type)?doc | \#!?\[doc\s*= | \b__doc__\s*\+?= | \bDoc\(
           | \bexamples?["']?\s*(?:=>?|:)\s*\[? )\s*$""",
    re.VERBOSE,
)
"""What stands before a string that is documentation, or an example in a schema."""
_LABEL_BYTES = 60
_DEPTH = 3
"""How far a token may lie below the string or comment that it is part of."""


def is_documentation(root: "Node", source: bytes, at: int) -> bool:
    """Whether the byte at an offset is in a comment, a docstring or a labelled example."""
    node = root.descendant_for_byte_range(at, at + 1)
    for _ in range(_DEPTH):
        if node is None or _PROSE.search(node.type):
            return node is not None
        if _STRING.search(node.type):
            before = source[max(node.start_byte - _LABEL_BYTES, 0) : node.start_byte]
            return bool(_LABEL.search(before)) or _is_statement(node)
        node = node.parent
    return False


def _is_statement(string: "Node") -> bool:
    """A string that is a whole statement does nothing, unless a `case` gives it back."""
    parent = string.parent
    if parent is None or parent.type != "expression_statement":
        return False
    return parent.parent is None or parent.parent.type != "switch_rule"
