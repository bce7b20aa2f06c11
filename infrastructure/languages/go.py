"""Go."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from domain.maps.facts import IMPLIED, Import
from domain.text.paths import folder_of, joined, name_of
from infrastructure.languages import Language, Text, line_of
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_OWN_PACKAGE = "."
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_NOT_THE_NAME = re.compile(r"[./]v\d+$|[.-]go$|(?<=/)go-")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    if node.type == "package_clause":
        yield Import(module=_OWN_PACKAGE, name="*", alias="", line=IMPLIED)
        return
    path = text(node.child_by_field_name("path")).strip('"`')
    alias = text(node.child_by_field_name("name")) or name_of(_NOT_THE_NAME.sub("", path))
    yield Import(
        module=path, name="*" * (alias == "."), alias=alias.strip("._"), line=line_of(node)
    )


class GoResolver(Resolver):
    """A package is a folder, under the `go.mod` whose module path fits best."""

    has_packages = True

    def __init__(self, tree: Tree) -> None:
        self._packages: dict[str, list[str]] = {}
        self._modules: list[tuple[str, str]] = []
        for path in sorted(tree.paths, key=lambda path: (path.endswith("_test.go"), path)):
            if path.endswith(".go"):
                self._packages.setdefault(folder_of(path), []).append(path)
            elif name_of(path) == "go.mod" and (module := _MODULE.search(tree.text(path) or "")):
                self._modules.append((module[1], folder_of(path)))

    def files(self, place: str, module: str) -> Sequence[str]:
        if module == _OWN_PACKAGE:
            return self._packages.get(place, [])
        fitting = [
            (-len(name), not f"{place}/".startswith(f"{home}/"), joined(home, f".{rest}"))
            for name, home in self._modules
            if (rest := module.removeprefix(name)) != module and rest[:1] in ("", "/")
        ]
        package = self._packages.get(min(fitting)[2], []) if fitting else []
        return [path for path in package if not path.endswith("_test.go")]


LANGUAGES = (
    Language(
        name="go",
        extensions=(".go",),
        grammar="tree_sitter_go:language",
        queries=("go.scm",),
        imports=imports,
        resolver=GoResolver,
    ),
)
