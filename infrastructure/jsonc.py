"""Editing JSON that may have comments, so that every byte but the edit's stays as it was."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import json5
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from domain.errors import Invalid

Key = str | int

_START = "json = "
"""After this, JSON with comments is a JavaScript expression, and that grammar gives its places."""


class JsonFile:
    """Removing what was added gives back the text from before."""

    def __init__(self, text: str) -> None:
        self._data = (_START + (text if text.strip() else "{}\n")).encode()
        self._newline = b"\r\n" if b"\r\n" in self._data else b"\n"
        indent = re.search(rb'^([ \t]+)"', self._data, re.MULTILINE)
        self._indent = indent[1].decode() if indent else "  "
        if not isinstance(self.value, dict):
            raise Invalid("It is not a JSON object.")

    @property
    def text(self) -> str:
        return self._data.decode().removeprefix(_START)

    @property
    def value(self) -> Any:
        text = self.text
        try:
            return json.loads(text)
        except ValueError as error:
            try:
                return json5.loads(text)  # it takes comments, and is a hundred times slower
            except ValueError:
                raise Invalid(f"It is not valid JSON: {error}.") from None

    def add(self, path: Sequence[Key], key: str | None, value: object) -> None:
        """Add a last member to the object at a path or, with no key, to the array there."""
        holder = self._node(path)
        members, close = _members(holder), holder.end_byte - 1
        is_inline = (
            bool(members) and b"\n" not in self._data[holder.start_byte : members[0].start_byte]
        )
        written = json.dumps(value, indent=None if is_inline else self._indent, ensure_ascii=False)
        member = (written if key is None else f"{json.dumps(key)}: {written}").encode()
        outer = self._newline + self._margin(holder.start_byte)
        inner = (
            self._newline + self._margin(members[0].start_byte)
            if members
            else outer + self._indent.encode()
        )
        last = holder.children[-2]
        if is_inline and last.type != "comment":
            added = b" " + member
        else:
            added = inner + member.replace(b"\n", inner)
        has_comma = bool(members) and _comma_after(members[-1]) is not None
        ending = outer if not members and b"\n" not in self._data[last.end_byte : close] else b""
        end = last.end_byte - (self._data[last.end_byte - 1 : last.end_byte] == b"\r")
        self._splice(end, end, added + b"," * has_comma + ending)
        if members and not has_comma:
            self._splice(members[-1].end_byte, members[-1].end_byte, b",")

    def remove(self, path: Sequence[Key]) -> None:
        node = self._node(path)
        member = node.parent if node.parent and node.parent.type == "pair" else node
        holder, before = member.parent, member.prev_sibling
        assert holder
        assert before
        members, comma = _members(holder), _comma_after(member)
        start = before.end_byte - (self._data[before.end_byte - 1 : before.end_byte] == b"\r")
        cuts = [(start, member.end_byte)]
        if comma is None and len(members) > 1:
            comma = _comma_after(members[-2])
        if comma:
            cuts.append((comma.start_byte, comma.end_byte))
        if len(members) == 1 and not any(one.type == "comment" for one in holder.children):
            cuts = [(holder.start_byte + 1, holder.end_byte - 1)]
        for first, last in sorted(cuts, reverse=True):
            self._splice(first, last, b"")

    def has_comments(self, path: Sequence[Key]) -> bool:
        return any(one.type == "comment" for one in self._node(path).children)

    def _splice(self, start: int, end: int, data: bytes) -> None:
        self._data = self._data[:start] + data + self._data[end:]

    def _margin(self, at: int) -> bytes:
        line = self._data[self._data.rfind(b"\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(b" \t"))]

    def _node(self, path: Sequence[Key]) -> Node:
        """Of two equal keys, the last counts."""
        node = _parser().parse(self._data).root_node
        while node.type != "object":
            if not (inner := _members(node)):
                raise Invalid("It is not valid JSON.")
            node = inner[-1]
        for key in path:
            members = _members(node)
            if isinstance(key, str):
                pairs = [it for it in members if _key_of(it) == key]
                if not pairs:
                    raise Invalid(f"Its key {key!r} is not written as JSON writes one.")
                members, key = _members(pairs[-1]), -1
            node = members[key]
        return node


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def _members(node: Node) -> list[Node]:
    return [one for one in node.named_children if one.type != "comment"]


def _key_of(pair: Node) -> str:
    return (_members(pair)[0].text or b"").decode().strip("\"'")


def _comma_after(member: Node) -> Node | None:
    following = member.next_sibling
    while following and following.type == "comment":
        following = following.next_sibling
    return following if following and following.type == "," else None
