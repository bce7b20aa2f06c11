"""Rust."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, Import
from domain.text.paths import ancestors_of, folder_of, joined, name_of, stem_of
from infrastructure.languages import Language, Text, ancestors, line_of
from infrastructure.languages.config_files import Json, as_object, parse_toml, read_config
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_ROOT_FILES = ("mod.rs", "lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "src/bin")
"""Beside a `Cargo.toml`, each file in these is the root of a crate."""


def imports(node: "Node", text: Text) -> Iterator[Import]:
    line, name = line_of(node), text(node.child_by_field_name("name"))
    inline = [text(n.child_by_field_name("name")) for n in ancestors(node) if n.type == "mod_item"]
    if node.type == "mod_item":
        yield Import(
            module="::".join(("self", *reversed(inline), name)), name="", alias=name, line=line
        )
    elif node.type == "extern_crate_declaration":
        yield Import(
            module=name, name="", alias=text(node.child_by_field_name("alias")) or name, line=line
        )
    for steps, alias in _used(node.child_by_field_name("argument"), text):
        # What an inline module defines counts as the file's own, so its `super` is this file.
        while inline and steps[:1] == ["super"] and len(inline) >= steps.count("super"):
            steps = ["self", *steps[steps.count("super") :]]
        *module, last = steps
        if last == "self" and module:
            *module, last = module
        if not module:
            yield Import(module=last, name="", alias=alias or last, line=line)
        elif module != ["self"] or last != "*":
            yield Import(
                module="::".join(module),
                name=last,
                alias="" if last == "*" else alias or last,
                line=line,
            )


def _used(tree: "Node | None", text: Text) -> Iterator[tuple[list[str], str]]:
    """Each whole path in a `use`, with the name that `as` gives it."""
    stack = [("", tree)]
    while stack:
        start, node = stack.pop()
        if node is None or node.is_extra:
            continue
        path = text(node.child_by_field_name("path"))
        if node.type == "use_list":
            stack += [(start, child) for child in node.named_children]
        elif node.type == "scoped_use_list":
            stack.append((f"{start}{path}::", node.child_by_field_name("list")))
        elif steps := re.findall(r"[\w#]+|\*", start + (path if _renames(node) else text(node))):
            yield steps, text(node.child_by_field_name("alias"))


def _renames(node: "Node") -> bool:
    return node.type == "use_as_clause"


class RustResolver(Resolver):
    """A module's place is the folder that its submodules lie in."""

    has_bare_modules = True

    def __init__(self, tree: Tree) -> None:
        self._paths = tree.paths
        self._crates: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        self._target_folders: set[str] = set()
        for path in tree.paths:
            if name_of(path) == "Cargo.toml":
                self._add_crate(folder_of(path), read_config(tree, path, parse_toml))
        for alias, package in self._renamed.items():
            if package in self._crates:
                self._crates.setdefault(alias, self._crates[package])

    def place(self, path: str) -> str:
        is_root = name_of(path) in _ROOT_FILES or folder_of(path) in self._target_folders
        return folder_of(path) if is_root else stem_of(path)

    def files(self, place: str, module: str) -> Sequence[str]:
        head, *steps = module.split("::")
        if head == "crate":
            place = next(filter(self._is_crate, (place, *ancestors_of(place))), place)
        elif head in self._crates and not self._file(joined(place, head)):
            if not steps:
                return [self._crates[head]]
            place = folder_of(self._crates[head])
        elif head != "self":
            steps = [head, *steps]
        for step in steps:
            place = folder_of(place) if step == "super" else joined(place, step.removeprefix("r#"))
        return self._file(place)

    def submodule(self, module: str, name: str) -> str:
        return f"{module}::{name}"

    def _file(self, place: str) -> list[str]:
        paths = (f"{place}.rs", *(joined(place, name) for name in _ROOT_FILES))
        return [path for path in paths if path in self._paths][:1]

    def _is_crate(self, place: str) -> bool:
        roots = (joined(place, name) for name in ("lib.rs", "main.rs"))
        return place in self._target_folders or any(path in self._paths for path in roots)

    def _add_crate(self, folder: str, tables: Json) -> None:
        self._target_folders |= {joined(folder, name) for name in _TARGET_FOLDERS}
        for table in (tables, as_object(tables.get("workspace"))):
            for alias, wanted in as_object(table.get("dependencies")).items():
                if package := as_object(wanted).get("package"):
                    self._renamed[alias.replace("-", "_")] = str(package).replace("-", "_")
        library = as_object(tables.get("package")) | as_object(tables.get("lib"))
        root = joined(folder, str(library.get("path", "src/lib.rs")))
        if root in self._paths:
            self._crates.setdefault(str(library.get("name")).replace("-", "_"), root)


LANGUAGES = (
    Language(
        name="rust",
        extensions=(".rs",),
        grammar="tree_sitter_rust:language",
        queries=("rust.scm",),
        imports=imports,
        resolver=RustResolver,
        receivers={"self": SELF, "Self": SELF},
        comment=("//", "/*", "* ", "*/", "#["),
        test_mark=r"#\[(\w+::)*(rs)?test\b",
    ),
)
