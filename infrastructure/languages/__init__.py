"""One module for each language. Whatever is in this folder and lists `LANGUAGES` is found."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from domain.facts import Import
from projections.graph.resolver import Resolver, Tree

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
    resolver: Callable[[Tree], Resolver]
    receivers: Mapping[str, str]
    """How the language spells `SELF` and `SUPER`."""
    comment: tuple[str, ...]
    """What a line of comment starts with."""


@cache
def languages() -> tuple[Language, ...]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return tuple(language for module in modules for language in getattr(module, "LANGUAGES", ()))


def language_of(path: str) -> Language | None:
    return next((one for one in languages() if path.lower().endswith(one.extensions)), None)


def resolver_for(name: str, tree: Tree) -> Resolver | None:
    return next((one.resolver(tree) for one in languages() if one.name == name), None)
