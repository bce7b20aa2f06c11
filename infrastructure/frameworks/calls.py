"""Reading the arguments of a call, a decorator or an annotation, in any language."""

import re
from typing import TYPE_CHECKING

from infrastructure.frameworks import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = re.compile(r"[A-Za-z_$][\w$]*(?:\.[\w$]+)*")
_QUOTED = re.compile(r"""([a-zA-Z]{0,2})(["'`])(.*)\2""", re.DOTALL)
_SETTING = re.compile(r"""[\w.]+\[["'](\w+)["']\]""")
_KEYWORDS = ("keyword_argument", "element_value_pair", "pair", "value_argument")
_LISTS = ("list", "tuple", "set", "array", "element_value_array_initializer", "collection_literal")
_JOINED = ("binary_operator", "binary_expression", "concatenated_string")
_LONGEST_BYTES = 600


class Arguments:
    def __init__(self, source: Source, node: "Node | None") -> None:
        self._source = source
        self.positional: list[Node] = []
        self._keywords: dict[str, Node] = {}
        for child in node.named_children if node else ():
            if child.type == "value_argument" and child.named_child_count == 1:
                self.positional += child.named_children
            elif child.type in _KEYWORDS:
                key, *_, value = child.named_children * 2
                self._keywords[source.written(key)] = value
            elif not child.is_extra:
                self.positional.append(child)

    def get(self, *places: int | str) -> "Node | None":
        """The first argument that is there, of those at these positions or under these names."""
        for place in places:
            if isinstance(place, str):
                if place in self._keywords:
                    return self._keywords[place]
            elif -len(self.positional) <= place < len(self.positional):
                return self.positional[place]
        return None

    def string(self, *places: int | str) -> str | None:
        return string_of(self._source, self.get(*places))

    def strings(self, *places: int | str) -> list[str]:
        """The strings of a list, or the one that stands in its place."""
        node = self.get(*places)
        items = node.named_children if node and node.type in _LISTS else [node]
        return [one for item in items if (one := string_of(self._source, item)) is not None]

    def name(self, *places: int | str) -> str:
        return name_of(self._source, self.get(*places))


def is_too_long(node: "Node") -> bool:
    """Whether it is more than a path or a name, and more than `Source.written` would give whole."""
    return node.end_byte - node.start_byte > _LONGEST_BYTES


def string_of(source: Source, node: "Node | None") -> str | None:
    """A string's value, with `${NAME}` for each name in it. None if it is no string."""
    if node is None or is_too_long(node):
        return None
    if node.type in _JOINED:
        pieces = [string_of(source, child) for child in node.named_children]
        return None if None in pieces else "".join(filter(None, pieces))
    if setting := _SETTING.fullmatch(written := source.written(node)):
        return f"${{{setting[1]}}}"
    if quoted := _QUOTED.fullmatch(written):
        flags, _, value = quoted.groups()
        return re.sub(r"(?<!\{)\{([\w.]+)\}", r"${\1}", value) if "f" in flags else value
    return f"${{{written}}}" if _NAME.fullmatch(written) else None


def name_of(source: Source, node: "Node | None") -> str:
    """The dotted name that an expression starts with: `Orders` for `Orders.as_view()`."""
    match = _NAME.match(source.written(node))
    is_function = node is not None and re.search("func|lambda", node.type)
    return match[0].removesuffix(".as_view") if match and not is_function else ""


def handler_of(source: Source, node: "Node | None") -> str:
    """The name of a handler, from within whatever wraps it: `show` for `guard(cached(show))`."""
    for _ in range(4):
        inner = Arguments(source, node.child_by_field_name("arguments") if node else None).get(-1)
        if inner is None or string_of(source, inner) not in (None, f"${{{source.written(inner)}}}"):
            break
        node = inner
    return name_of(source, node)
