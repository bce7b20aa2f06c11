"""Python."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, SUPER, Import
from domain.text.interpreters import INTERPRETERS
from domain.text.paths import Purpose, ancestors_of, folder_of, name_of, purpose_of
from infrastructure.languages import Language, Text, line_of
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_SUFFIXES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    line = line_of(node)
    source = "".join(text(node.child_by_field_name("module_name")).split())
    if any(child.type == "wildcard_import" for child in node.children):
        yield Import(module=source, name="*", alias="", line=line)
    for child in node.children_by_field_name("name"):
        name = text(child.child_by_field_name("name") or child)
        alias = text(child.child_by_field_name("alias")) or name
        if node.type == "import_statement":
            yield Import(module=name, name="", alias=alias, line=line)
        elif source:
            yield Import(module=source, name=name, alias=alias, line=line)


class PythonResolver(Resolver):
    """Looks where `sys.path` would: around the importer, then wherever a package is rooted."""

    def __init__(self, tree: Tree) -> None:
        self._paths = tree.paths
        self._packages = {folder_of(p) for p in tree.paths if name_of(p) == "__init__.py"}
        self._roots: dict[str, list[str]] = {}
        for package in sorted(self._packages):
            is_top = folder_of(package) not in self._packages
            if is_top and purpose_of(f"{package}/__init__.py") == Purpose.SOURCE:
                self._roots.setdefault(name_of(package), []).append(folder_of(package))

    def files(self, place: str, module: str) -> Sequence[str]:
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            roots = [place, *ancestors_of(place)][dots - 1 : dots]
        else:
            roots = [*self._around(place), *self._roots.get(name.partition(".")[0], ())]
        stems = ("/".join(filter(None, (root, *name.split(".")))) for root in roots)
        suffixes = _SUFFIXES if name else _SUFFIXES[::2]
        paths = (f"{stem}{suffix}".removeprefix("/") for stem in stems for suffix in suffixes)
        return next(([path] for path in paths if path in self._paths), [])

    def submodule(self, module: str, name: str) -> str:
        return f"{module}{name}" if module.endswith(".") else f"{module}.{name}"

    def _around(self, folder: str) -> Iterator[str]:
        """A folder inside a package is never on the path, so its `json.py` hides nothing."""
        for place in (folder, *ancestors_of(folder)):
            if place not in self._packages or not place:
                yield from (place, f"{place}/src".removeprefix("/"))


LANGUAGES = (
    Language(
        name="python",
        extensions=(".py", ".pyi"),
        grammar="tree_sitter_python:language",
        queries=("python.scm",),
        imports=imports,
        resolver=PythonResolver,
        receivers={"self": SELF, "cls": SELF, "super": SUPER},
        comment=("#",),
        interpreters=INTERPRETERS[".py"],
    ),
)
