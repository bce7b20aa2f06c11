"""Java."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from domain.maps.facts import IMPLIED, SELF, SUPER, Import
from infrastructure.languages import Language, Text, line_of
from projections.graph.linking.resolver import Unresolved

if TYPE_CHECKING:
    from tree_sitter import Node


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """Reads Kotlin's too. `a.b.C.D` is `C.D` of `a.b.C`, since packages are in lower case."""
    written, *renamed = [text(n) for n in node.named_children if n.type.endswith("identifier")] or [
        ""
    ]
    steps = "".join(written.replace("`", "").split()).split(".")
    package = list(takewhile(lambda step: not step[:1].isupper(), steps[:-1]))
    if node.type.startswith("package"):
        yield Import(module=".".join(steps), name="*", alias="", line=IMPLIED)
    elif any(child.type in ("asterisk", "*") for child in node.children):
        yield Import(module=".".join(steps), name="*", alias="", line=line_of(node))
    else:
        yield Import(
            module=".".join(steps[: len(package) + 1]),
            name=".".join(steps[len(package) :]),
            alias=[*steps, *renamed][-1],
            line=line_of(node),
        )


class JvmResolver(Unresolved):
    platform = "jvm"
    has_implied_self = True


class JavaResolver(JvmResolver):
    imports_only_name = True


LANGUAGES = (
    Language(
        name="java",
        extensions=(".java",),
        grammar="tree_sitter_java:language",
        queries=("jvm/java.scm",),
        imports=imports,
        resolver=JavaResolver,
        receivers={"this": SELF, "super": SUPER},
        test_mark=r"@(Parameterized|Repeated)?Test\b",
    ),
)
