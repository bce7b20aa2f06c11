"""C#."""

from collections.abc import Iterator, Sequence
from functools import cache
from posixpath import join
from typing import TYPE_CHECKING

from domain.maps.facts import IMPLIED, ROOT, SELF, SUPER, Import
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
        super().__init__(tree)
        projects = (path for path in sorted(tree.paths) if path.lower().endswith(".csproj"))
        self._projects = {folder_of(path): path for path in projects}
        self._usings = cache(self._read_usings)

    def place(self, path: str) -> str:
        return next(filter(self._projects.__contains__, ancestors_of(path)), "")

    def project_imports(self, place: str) -> Sequence[Import]:
        return self._usings(place)

    def _read_usings(self, place: str) -> list[Import]:
        """The `Using` items of a project and of the files that MSBuild reads around it."""
        project = self._projects.get(place, "")
        paths = self._nearest(project, "props"), project, self._nearest(project, "targets")
        found: list[Import] = []
        for item in (one for path in paths for one in _using_items(self._tree.text(path) or "")):
            found = [one for one in found if one.module not in _listed(item.get("Remove", ""))]
            alias = item.get("Alias", "")
            for module in _listed(item.get("Include", "")):
                name = module.rpartition(".")[2] if alias else "*"
                found.append(Import(module=module, name=name, alias=alias, line=IMPLIED))
        return found

    def _nearest(self, project: str, extension: str) -> str:
        paths = (join(folder, f"Directory.Build.{extension}") for folder in ancestors_of(project))
        return next(filter(self._tree.paths.__contains__, paths), "")


def _using_items(text: str) -> list[dict[str, str]]:
    from xml.etree import ElementTree

    try:
        items = ElementTree.fromstring(text.strip()).iterfind(".//{*}Using")
    except ElementTree.ParseError:
        return []
    return [{**item.attrib, **{one.tag: one.text or "" for one in item}} for item in items]


def _listed(names: str) -> list[str]:
    return [dotted(name, with_arity=True) for name in names.split(";") if name.strip()]


LANGUAGES = (
    Language(
        name="csharp",
        extensions=(".cs", ".csx"),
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
