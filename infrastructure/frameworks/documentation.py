"""Telling what documents code from the code itself, in any grammar."""

import re
from typing import TYPE_CHECKING

from infrastructure.languages import ancestors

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


def is_documentation(root: "Node", source: bytes, at: int) -> bool:
    """Whether the byte at an offset is in a comment, a docstring or a labelled example."""
    token = root.descendant_for_byte_range(at, at + 1) or root
    nodes = [token, *ancestors(token, most=4)]
    for index, node in enumerate(nodes):
        if _PROSE.search(node.type):
            return True
        if _STRING.search(node.type):
            around = [one.type for one in nodes[index + 1 :]]
            # A string that is a whole statement does nothing, unless a `case` gives it back.
            if around[:1] == ["expression_statement"] and "switch_rule" not in around:
                return True
            if _LABEL.search(source[max(node.start_byte - _LABEL_BYTES, 0) : node.start_byte]):
                return True
    return False
