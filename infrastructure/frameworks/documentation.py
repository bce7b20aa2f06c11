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


class Documentation:
    """Walks a tree once, so it is to be asked about offsets in the order of the text."""

    def __init__(self, root: "Node", source: bytes) -> None:
        self._source = source
        self._cursor = root.walk()
        self._around = [root]

    def holds(self, at: int) -> bool:
        """Whether the byte at an offset is in a comment, a docstring or a labelled example."""
        nodes = self._move(at)[: -_DEPTH - 3 : -1]
        for index, node in enumerate(nodes[:_DEPTH]):
            if _PROSE.search(node.type):
                return True
            if _STRING.search(node.type):
                around = [one.type for one in nodes[index + 1 :]]
                # A string that is a whole statement does nothing, unless a `case` gives it back.
                if around[:1] == ["expression_statement"] and "switch_rule" not in around:
                    return True
                start = node.start_byte
                return bool(_LABEL.search(self._source[max(start - _LABEL_BYTES, 0) : start]))
        return False

    def _move(self, at: int) -> list["Node"]:
        """The nodes that hold a byte, outermost first."""
        cursor, around = self._cursor, self._around
        while around[-1].end_byte <= at and cursor.goto_parent():
            around.pop()
        while cursor.goto_first_child_for_byte(at) is not None:
            if (node := cursor.node) is None or node.start_byte > at:
                cursor.goto_parent()
                break
            around.append(node)
        return around
