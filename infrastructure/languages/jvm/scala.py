"""Scala, whose packages are those of Java and Kotlin."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from domain.maps.facts import IMPLIED, SELF, SUPER, Import
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.jvm.java import JvmResolver

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_SIBLINGS = 16


def imports(node: "Node", text: Text) -> Iterator[Import]:
    if node.type == "package_clause":
        yield from _packages(node, text)
        return
    path: list[str] = []
    for child in [*node.children[1:], None]:
        if child is None or child.type == ",":
            yield from _selected(path[:-1], path[-1], path[-1], node) if path else ()
            path = []
        elif child.type in ("identifier", "operator_identifier"):
            path.append(text(child).strip("`"))
        elif child.is_named and not child.is_extra:
            for selector in (
                child.named_children if child.type == "namespace_selectors" else [child]
            ):
                name, *renamed = re.split(r"\s*=>\s*|\s+as\s+", text(selector).replace("`", ""))
                yield from _selected(path, name, renamed[0] if renamed else name, node)
            path = []


def _selected(path: list[str], name: str, alias: str, node: "Node") -> Iterator[Import]:
    path = path[path[:1] == ["_root_"] :]
    if name in ("_", "*") and path:
        yield Import(module=".".join(path), name="*", alias="", line=line_of(node))
    elif alias != "_" and re.fullmatch(r"\w+", name) and name != "given":
        yield Import(module=".".join([*path, name]), name=name, alias=alias, line=line_of(node))


def _packages(clause: "Node", text: Text) -> Iterator[Import]:
    """After `package a` and `package b`, a file is in `a.b`, and sees what is in `a` too."""
    outer = takewhile(_is_clause, _siblings(clause, lambda node: node.prev_named_sibling))
    names = [text(one.child_by_field_name("name")) for one in (clause, *outer)]
    is_outer = _is_clause(next(_siblings(clause, lambda node: node.next_named_sibling), None))
    module = ".".join(reversed(names)).replace("`", "")
    yield Import(module=module, name="*", alias="", line=line_of(clause) if is_outer else IMPLIED)


def _siblings(node: "Node", step: Callable[["Node"], "Node | None"]) -> Iterator["Node"]:
    for _ in range(_MOST_SIBLINGS):
        if (sibling := step(node)) is None:
            return
        if not (node := sibling).is_extra:
            yield node


def _is_clause(node: "Node | None") -> bool:
    return bool(node and node.type == "package_clause" and not node.child_by_field_name("body"))


def extent(node: "Node") -> tuple["Node", "Node"]:
    """An indented body takes in the blank lines and comments after it. Its last token ends it."""
    last = node
    while children := [child for child in last.children if not child.is_extra]:
        last = children[-1]
    return node, last


LANGUAGES = (
    Language(
        name="scala",
        extensions=(".scala", ".sc"),
        grammar="tree_sitter_scala:language",
        queries=("jvm/scala.scm",),
        imports=imports,
        resolver=JvmResolver,
        receivers={"this": SELF, "super": SUPER},
        test_mark=r"@Test\b",
        interpreters=INTERPRETERS[".scala"],
        extent=extent,
    ),
)
