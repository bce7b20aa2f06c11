"""Reading a Ruby call whose arguments are literals."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from infrastructure.frameworks import Source

if TYPE_CHECKING:
    from tree_sitter import Node

Options = dict[str, list[str]]
"""Each value is a list of strings, since an option may be given one or several."""

UNREAD = "?"
"""Stands for a value that is no literal."""

_INTERPOLATED = re.compile(r"#\{([^{}]*?\b(\w+)[^\w{}]*)\}")
_LISTS = ("array", "symbol_array", "string_array")
_SYMBOLS = ("simple_symbol", "hash_key_symbol")
_STRINGS = ("string", "delimited_symbol", "bare_string", "bare_symbol")
_WORDS = ("true", "false", "constant", "scope_resolution")


class Call:
    def __init__(self, source: Source, node: "Node", variables: Mapping[str, str]) -> None:
        self._source, self._variables = source, variables
        self._receiver = node.child_by_field_name("receiver")
        self.name = source.written(node.child_by_field_name("method") or node)
        self.receiver = source.written(self._receiver)
        self.block = node.child_by_field_name("block")
        self.values: list[str] = []
        self.symbols: list[str] = []
        """The values that are written as symbols."""
        self.options: Options = {}
        self.arrow: tuple[str, str] | None = None
        """The pair whose key is no symbol, as in `"/about" => "pages#about"`."""
        given = node.child_by_field_name("arguments")
        for one in given.named_children if given else ():
            if one.type in ("pair", "hash"):
                for pair in one.named_children if one.type == "hash" else [one]:
                    self._add(pair.child_by_field_name("key"), pair.child_by_field_name("value"))
            elif not one.is_extra and not one.type.endswith("_argument"):
                self.values += self._strings(one)
                self.symbols += self._strings(one) if one.type in _SYMBOLS else []

    def turns(self) -> list[dict[str, str]]:
        """For `each` on a list that is written out, the block's variable at each turn."""
        if self.name != "each" or not self._receiver or self._receiver.type not in _LISTS:
            return []
        given = self.block.child_by_field_name("parameters") if self.block else None
        name = self._source.written(given).strip("| ")
        return [{name: value} for value in self._strings(self._receiver)]

    def _add(self, key: "Node | None", value: "Node | None") -> None:
        if key and value and value.type != "nil":
            name, values = "".join(self._strings(key)), self._strings(value)
            if key.type in _SYMBOLS or self._source.written(key.next_sibling) == ":":
                self.options[name] = values
            elif not self.arrow:
                self.arrow = name, f"#{values[0]}" if value.type in _SYMBOLS else "".join(values)

    def _strings(self, node: "Node") -> list[str]:
        items = node.named_children if node.type in _LISTS else [node]
        return [self._string(item) for item in items if item.type not in ("comment", "nil")]

    def _string(self, node: "Node") -> str:
        written = self._source.written
        if node.type in _STRINGS:
            return _INTERPOLATED.sub(
                lambda name: self._variables.get(name[1], f"${{{name[2]}}}"),
                "".join(map(written, node.named_children)),
            )
        if node.type in _SYMBOLS + _WORDS:
            return written(node).lstrip(":")
        return self._variables.get(written(node), UNREAD)
