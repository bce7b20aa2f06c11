"""Java."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from domain.maps.facts import IMPLIED, SELF, SUPER, Import
from domain.text.paths import folder_of, stem_of
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.by_name import nearest_first
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """`a.b.C.D` is the name `C.D` of the module `a.b.C`, since packages are in lower case."""
    written = next((text(n) for n in node.named_children if n.type.endswith("identifier")), "")
    if not node.type.endswith("declaration"):
        yield Import(
            module=text(node),
            name=text(node).rpartition(".")[2],
            alias=text(node),
            line=line_of(node),
        )
        return
    steps = "".join(written.split()).split(".")
    package = list(takewhile(lambda step: not step[:1].isupper(), steps))
    module = ".".join(steps[: len(package) + 1])
    if node.type == "package_declaration":
        yield Import(module=".".join(steps), name="*", alias="", line=IMPLIED)
    elif any(child.type == "asterisk" for child in node.children):
        yield Import(module=module, name="*", alias="", line=line_of(node))
    else:
        yield Import(
            module=module, name=".".join(steps[len(package) :]), alias=steps[-1], line=line_of(node)
        )


class JavaResolver(Resolver):
    """A package is every folder whose path ends in its name, whichever source root holds it."""

    has_packages = True
    has_implied_self = True
    imports_only_name = True

    def __init__(self, tree: Tree) -> None:
        self._files: dict[str, list[str]] = {}
        for path in tree.paths:
            if path.endswith(".java"):
                steps = stem_of(path).split("/")
                rooted = steps.index("java") + 1 if "java" in steps[1:-1] else None
                for start in range(len(steps) - 1) if rooted is None else [rooted]:
                    for name in (steps[start:], steps[start:-1]):
                        self._files.setdefault(".".join(name), []).append(path)

    def files(self, place: str, module: str) -> Sequence[str]:
        found = nearest_first(place, self._files.get(module, []))
        is_class = bool(found) and not folder_of(found[0]).endswith(module.replace(".", "/"))
        return found[:1] if is_class else found


LANGUAGES = (
    Language(
        name="java",
        extensions=(".java",),
        grammar="tree_sitter_java:language",
        queries=("java.scm",),
        imports=imports,
        resolver=JavaResolver,
        receivers={"this": SELF, "super": SUPER},
        test_mark=r"@(Parameterized|Repeated)?Test\b",
    ),
)
