"""PHP."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, SUPER, Import
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.by_name import ByName
from infrastructure.languages.spelling import dotted

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH = re.compile(r"""["']/?([^"'$]+\.\w+)["'][\s)]*$""")
_UPWARD = re.compile(r"dirname|__FILE__|(?<=,)\s*\d(?=\s*\))")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    line = line_of(node)
    if node.type == "namespace_definition":  # a function that it lacks is the global one
        yield Import(module="", name="*", alias="", line=line)
    elif node.type == "namespace_use_declaration":
        prefix = next((text(n) for n in node.named_children if n.type == "namespace_name"), "")
        for clause in (node.child_by_field_name("body") or node).named_children:
            if clause.type == "namespace_use_clause":
                module = dotted(f"{prefix}\\{text(clause.named_child(0))}")
                name = module.rpartition(".")[2]
                alias = text(clause.child_by_field_name("alias")) or name
                yield Import(module=module, name=name, alias=alias, line=line_of(clause))
    elif path := _PATH.search(written := text(node)):
        module = "../" * _folders_up(written[: path.start()]) + path[1]
        yield Import(module=module, name="", alias="", line=line)


def _folders_up(start: str) -> int:
    """`dirname(__DIR__, 2)` is two folders above the file's own."""
    steps = _UPWARD.findall(start)
    return sum({"dirname": 1, "__FILE__": -1}.get(step) or int(step) - 1 for step in steps)


class PhpResolver(ByName):
    platform = "php"
    has_implied_self = False
    matches_by_name = False


_PHP = Language(
    name="php",
    extensions=(".php", ".phtml"),
    grammar="tree_sitter_php:language_php",
    queries=("php.scm",),
    imports=imports,
    resolver=PhpResolver,
    receivers={"$this": SELF, "self": SELF, "static": SELF, "parent": SUPER},
    comment=("//", "/*", "*", "#"),
    test_mark=r"#\[Test\b|(/\*)?\* @test\b",
    interpreters=("php",),
)
LANGUAGES = (_PHP, replace(_PHP, extensions=(".inc", ".module"), sign=r"<\?php"))
