"""C#."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.facts import ROOT, SELF, SUPER, Import
from domain.text.paths import ancestors_of, folder_of
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.spelling import dotted
from projections.graph.linking.resolver import Tree, Unresolved

if TYPE_CHECKING:
    from tree_sitter import Node


def imports(node: "Node", text: Text) -> Iterator[Import]:
    written = next((one for one in reversed(node.named_children) if not one.is_extra), None)
    module = dotted(text(written).removeprefix("global::"), with_arity=True)
    alias = text(node.child_by_field_name("name"))
    yield Import(
        module=module,
        name=module.rpartition(".")[2] if alias else "*",
        alias=alias,
        line=line_of(node),
        is_global=node.children[0].type == "global",
    )


class CSharpResolver(Unresolved):
    platform = "dotnet"
    has_nested_namespaces = True
    has_implied_self = True

    def __init__(self, tree: Tree) -> None:
        self._projects = {folder_of(path) for path in tree.paths if path.endswith(".csproj")}

    def place(self, path: str) -> str:
        return next(filter(self._projects.__contains__, ancestors_of(path)), "")


LANGUAGES = (
    Language(
        name="csharp",
        extensions=(".cs",),
        grammar="tree_sitter_c_sharp:language",
        queries=("csharp.scm",),
        imports=imports,
        resolver=CSharpResolver,
        receivers={"this": SELF, "base": SUPER, "global": ROOT},
        counts_type_arguments=True,
        annotation_suffix="Attribute",
        test_mark=r"\[(\w*Fact|\w*Theory|Test|TestCase|\w*TestMethod)\b",
    ),
)
