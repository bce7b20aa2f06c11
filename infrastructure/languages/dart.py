"""Dart."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, SUPER, Import
from domain.text.interpreters import INTERPRETERS
from domain.text.paths import folder_of, joined, name_of
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.by_name import nearest_first
from projections.graph.linking.resolver import Resolver

if TYPE_CHECKING:
    from tree_sitter import Node

_URI = re.compile(r"""["']([^"'\n]+)["']""")
_PACKAGE_NAME = re.compile(r"""^name *: *["']?(\w+)""", re.MULTILINE)


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """A directive has several addresses if it chooses a file for each platform."""
    prefix = next((text(child) for child in node.children if child.type == "identifier"), "")
    shown = [
        text(name)
        for child in node.children
        if child.type == "combinator" and child.children[0].type == "show"
        for name in child.named_children
    ]
    addresses = (text(child) for child in node.children if child.type.endswith("uri"))
    for module in _URI.findall(" ".join(addresses)):
        for name in [""] if prefix else shown or ["*"]:
            yield Import(module, name, alias=prefix or name.strip("*"), line=line_of(node))


def extent(node: "Node") -> tuple["Node", "Node"]:
    """A member's annotations stand before it and its body after it."""
    first, following = node, node.next_named_sibling
    while (before := first.prev_sibling) and before.type == "annotation":
        first = before
    while following and following.is_extra:
        following = following.next_named_sibling
    return first, following if following and following.type == "function_body" else node


class DartResolver(Resolver):
    """`package:shop/cart.dart` lies in the `lib` beside the `pubspec.yaml` that is named `shop`."""

    has_implied_self = True

    def files(self, place: str, module: str) -> Sequence[str]:
        paths = [joined(place, module)]
        if module.startswith("package:"):
            package, _, path = module.removeprefix("package:").partition("/")
            manifests = nearest_first(place, self._manifests.get(package, ()))
            paths = [joined(folder_of(manifest), f"lib/{path}") for manifest in manifests]
        return [path for path in paths if path in self._tree.paths][:1]

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        manifests: dict[str, list[str]] = {}
        for path in self._tree.paths:
            text = self._tree.text(path) if name_of(path) == "pubspec.yaml" else None
            if name := _PACKAGE_NAME.search(text or ""):
                manifests.setdefault(name[1], []).append(path)
        return manifests


LANGUAGES = (
    Language(
        name="dart",
        extensions=(".dart",),
        grammar="tree_sitter_dart:language",
        queries=("dart.scm",),
        imports=imports,
        resolver=DartResolver,
        receivers={"this": SELF, "super": SUPER},
        interpreters=INTERPRETERS[".dart"],
        extent=extent,
    ),
)
