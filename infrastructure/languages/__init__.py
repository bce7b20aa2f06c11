"""One module for each language. Whatever is under this folder and lists `LANGUAGES` is found.

To add one, copy `ruby.py` and `ruby.scm`, and follow "Adding a language" in `docs/languages.md`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from domain.maps.facts import Facts, Import
from domain.maps.notebook import is_notebook
from domain.text.interpreters import interpreter_of
from infrastructure.languages.notebook import kernel_of
from projections.graph.linking.resolver import Resolver, Tree, Unresolved

if TYPE_CHECKING:
    from tree_sitter import Node

Text = Callable[["Node | None"], str]
"""Gives a node's text, and '' for no node."""


@dataclass(frozen=True)
class Language:
    name: str
    """Languages that import one another share a name."""
    extensions: tuple[str, ...]
    grammar: str
    """The function that gives the tree-sitter grammar, as `module:function`."""
    queries: tuple[str, ...]
    """Files in this folder. `parsing.extraction` says what their captures mean."""
    imports: Callable[["Node", Text], Iterable[Import]]
    """Reads a node captured as `@import`."""
    resolver: type[Resolver]
    receivers: Mapping[str, str] = field(default_factory=dict)
    """How the language spells `SELF`, `SUPER` and `ROOT`."""
    counts_type_arguments: bool = False
    """`Result` and `Result<T>` are different types."""
    annotation_suffix: str = ""
    """What a type's name ends in, though an annotation may leave it out."""
    comment: tuple[str, ...] = ("//", "/*", "* ", "*/")
    """What a line of comment starts with."""
    test_mark: str = ""
    """A pattern for the annotation that makes a function a test."""
    interpreters: tuple[str, ...] = ()
    """The programs that a `#!` line names, without their versions."""
    needs_no_symbols: bool = False
    """A file of nothing but calls is usual, and no failure where the grammar misses some of it."""
    sign: str = ""
    """A pattern that the text must hold, where one extension has several grammars."""
    code: Callable[[str], str] = str
    """Gives the text that the grammar is to read, with each line where it is in the file."""
    salvage: Callable[[str, Callable[[str], bool]], str] | None = None
    """Given code in which the grammar lost a brace, empties the blocks that fail the given test."""
    extent: Callable[["Node"], tuple["Node", "Node"]] = lambda node: (node, node)
    """The first and last node of a definition, where the grammar has none for all of it."""
    amend: Callable[[str, str, Facts], Facts] | None = None
    """Given a file's path, text and facts, adds what the grammar cannot tell."""


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def ancestors(node: "Node", most: int = 12) -> Iterator["Node"]:
    """Nearest first. Each step is a search from the root, so only so many are taken."""
    for _ in range(most):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


@cache
def languages() -> tuple[Language, ...]:
    modules = (import_module(found.name) for found in walk_packages(__path__, f"{__name__}."))
    return tuple(language for module in modules for language in getattr(module, "LANGUAGES", ()))


def language_of(path: str, text: str) -> Language | None:
    """By the file's extension, or else by its `#!` line. A notebook's is its kernel's."""
    if is_notebook(path):
        kernel = kernel_of(text)
        known = (one for one in languages() if f".{kernel}" in one.extensions or kernel == one.name)
        return next(known, None)
    for one in _with_extension(path[path.rfind(".") :].lower()):
        if not one.sign or re.search(one.sign, text):
            return one
    interpreter = interpreter_of(text)
    return next((one for one in languages() if interpreter in one.interpreters), None)


@lru_cache
def _with_extension(extension: str) -> list[Language]:
    return [one for one in languages() if extension in one.extensions]


def resolver_for(name: str, tree: Tree) -> Resolver:
    return next((one.resolver for one in languages() if one.name == name), Unresolved)(tree)


def matches_by_name(name: str) -> bool:
    return any(one.resolver.matches_by_name for one in languages() if one.name == name)
