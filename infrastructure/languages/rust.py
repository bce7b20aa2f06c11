"""Rust."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, Import
from domain.text.paths import folder_of, joined, name_of, stem_of
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.config_files import Json, as_object, parse_toml, read_config
from infrastructure.languages.rust_modules import (
    BESIDE,
    declared,
    inline_modules,
    tell_inline_namesakes_apart,
)
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_ROOT_FILES = ("mod.rs", "lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "src/bin")
"""Beside a `Cargo.toml`, each file in these is the root of a crate."""
_DECLARED = re.compile(r"\bmod (\w+);")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    line, name = line_of(node), text(node.child_by_field_name("name"))
    inline = inline_modules(node)
    if node.type == "mod_item":
        yield from declared(node, text)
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
    """A module's place is the folder that its submodules lie in.

    A file that `#[path]` loads is its own place, and its submodules lie beside it.
    """

    has_bare_modules = True

    def __init__(self, tree: Tree) -> None:
        self._tree, self._paths = tree, tree.paths
        self._moved: dict[tuple[str, str], list[str]] = {}
        """For a place and the steps to a module from there, that module's places."""
        self._parents: dict[str, str] = {}
        """Those that are not the folder above."""
        self._crates: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        self._target_folders: set[str] = set()
        for path in tree.paths:
            if name_of(path) == "Cargo.toml":
                self._add_crate(folder_of(path), read_config(tree, path, parse_toml))
        for alias, package in self._renamed.items():
            if package in self._crates:
                self._crates.setdefault(alias, self._crates[package])

    def place_modules(self, imports: Sequence[tuple[str, Import]]) -> None:
        loaded = (joined(folder_of(path), one.path) for path, one in imports)
        # A file's place has to be settled before the modules that it places in turn.
        self._parents = {
            path: ""
            for path in loaded
            if path in self._paths and name_of(path) not in _ROOT_FILES and not self._is_usual(path)
        }
        for path, one in imports:
            parent, steps = self.place(path), one.module.removeprefix("self::")
            start = folder_of(path) if one.path.startswith(BESIDE) else self._folder(parent)
            named = joined(start, one.path)
            places = self._moved.setdefault((parent, steps), [])
            for file in [named] if named in self._paths else self._file(named):
                places.append(place := self.place(file))
                if not (self._parents.get(place) or self._is_usual(file) or self._is_crate(place)):
                    self._parents[place] = joined(parent, "/".join(steps.split("::")[:-1]))
        for place in [one for one in self._parents if one in self._paths]:
            for name in _DECLARED.findall(self._tree.text(place) or ""):
                if (place, name) not in self._moved:
                    self._parents.setdefault(joined(folder_of(place), name), place)

    def place(self, path: str) -> str:
        if path in self._parents:
            return path
        is_root = name_of(path) in _ROOT_FILES or folder_of(path) in self._target_folders
        return folder_of(path) if is_root else stem_of(path)

    def files(self, place: str, module: str) -> Sequence[str]:
        head, *steps = module.split("::")
        around = list(self._outward(place))
        if head == "crate":
            place = next(filter(self._is_crate, around), place)
        elif head in self._crates and not self._below(place, [head], around):
            if not steps:
                return [self._crates[head]]
            place = folder_of(self._crates[head])
        elif head != "self":
            steps = [head, *steps]
        return self._below(place, steps, around)

    def submodule(self, module: str, name: str) -> str:
        return f"{module}::{name}"

    def _below(self, start: str, steps: Sequence[str], around: Sequence[str]) -> list[str]:
        """The files of the module that these steps lead to.

        Under `cfg` it has several, but for code `around` which is one of them, only that one.
        """
        files, stack, seen = [], [(start, 0)], set()
        while stack:
            if (state := stack.pop()) in seen:
                continue
            seen.add(state)
            place, at = state
            if at == len(steps):
                files += self._file(place)
            elif moved := self._moved_at(place, steps[at:]):
                own = [one for one in moved[0] if one in around] or moved[0]
                stack += [(one, at + moved[1]) for one in reversed(own)]
            elif steps[at] == "super":
                stack.append((self._parents.get(place, folder_of(place)), at + 1))
            else:
                stack.append((joined(self._folder(place), steps[at].removeprefix("r#")), at + 1))
        return list(dict.fromkeys(files))

    def _moved_at(self, place: str, steps: Sequence[str]) -> tuple[list[str], int] | None:
        """The places of a module that the first steps name, and how many steps that takes."""
        for taken in range(1, len(steps) + 1) if self._moved else ():
            if (places := self._moved.get((place, "::".join(steps[:taken])))) is not None:
                return places, taken
        return None

    def _outward(self, place: str) -> Iterator[str]:
        """A module, and those that it is in."""
        seen = set()
        while place not in seen:
            seen.add(place)
            yield place
            place = self._parents.get(place, folder_of(place))

    def _folder(self, place: str) -> str:
        return folder_of(place) if place in self._paths else place

    def _file(self, place: str) -> list[str]:
        own = place if place in self._parents else ""
        paths = (own, f"{place}.rs", *(joined(place, name) for name in _ROOT_FILES))
        return [path for path in paths if path in self._paths][:1]

    def _is_usual(self, path: str) -> bool:
        """Whether a plain `mod` loads a file too, as when a test borrows a library's file."""
        place = folder_of(path) if name_of(path) in _ROOT_FILES else stem_of(path)
        texts = (self._tree.text(parent) or "" for parent in self._file(folder_of(place)))
        return any(name_of(place) in _DECLARED.findall(text) for text in texts)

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
        amend=tell_inline_namesakes_apart,
        test_mark=r"#\[(\w+::)*(rs)?test\b",
    ),
)
