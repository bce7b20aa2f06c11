"""One module for each framework. Whatever is in this folder and lists `FRAMEWORKS` is found.

To add one, follow "Adding a framework" in `docs/map.md`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from domain.maps.clues import Clue
from domain.maps.facts import Facts, Part, PartKind
from domain.text.paths import Purpose, purpose_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from infrastructure.syntax import Syntax

Captures = dict[str, "Node"]


@dataclass(frozen=True)
class Source:
    """A file, with what its language has already found in it."""

    path: str
    text: str
    facts: Facts
    syntax: "Syntax | None" = None

    def matches(self, query: str) -> Iterator[Captures]:
        """The matches of a query file in this folder."""
        for match in self.syntax.matches(__name__, (query,)) if self.syntax else ():
            yield {capture: nodes[0] for capture, nodes in match.items()}

    def written(self, node: "Node | None") -> str:
        return self.syntax.text(node) if self.syntax else ""

    def search(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match with its line, unless that line is a comment."""
        line, counted = 1, 0
        for match in pattern.finditer(self.text):
            line += self.text.count("\n", counted, counted := match.start())
            if not self.lines[line - 1][:200].lstrip().startswith(("#", "//", "/*", "* ", "--")):
                yield line, match

    def parts(self, kind: PartKind) -> Iterator[tuple[Part, str]]:
        """The symbols of a kind, each with its text."""
        for part in self.facts.parts:
            if part.kind == kind:
                yield part, "\n".join(self.lines[part.lines[0] - 1 : part.lines[1]])

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


@dataclass(frozen=True)
class Framework:
    read: Callable[[Source], Iterable[Clue]]
    languages: Sequence[str] = ()
    """It reads the files in these languages, and those whose paths end in a match of `paths`."""
    paths: str = ""
    signs: Sequence[str] = ("",)
    """A file that holds none of these strings is skipped."""
    reads_tests: bool = False


@cache
def frameworks() -> tuple[Framework, ...]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return tuple(one for module in modules for one in getattr(module, "FRAMEWORKS", ()))


def clues_in(source: Source) -> tuple[Clue, ...]:
    """Every framework's clues in a file. Data files are skipped, and most frameworks skip tests."""
    purpose = purpose_of(source.path)
    readers = (
        one.read
        for one in frameworks()
        if purpose != Purpose.DATA and (one.reads_tests or purpose != Purpose.TEST)
        if source.facts.language in one.languages
        or (one.paths and re.search(f"(?:{one.paths})$", source.path))
        if any(sign in source.text for sign in one.signs)
    )
    return tuple(dict.fromkeys(clue for read in readers for clue in read(source)))
