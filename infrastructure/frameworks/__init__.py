"""One module for each framework. Whatever is under this folder and lists `FRAMEWORKS` is found.

To add one, follow "Adding a framework" in `docs/languages.md`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from itertools import accumulate
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from domain.maps.clues import Clue
from domain.maps.facts import Facts, Lines, Part, PartKind
from domain.text.paths import Purpose, purpose_of
from infrastructure.frameworks.documentation import Documentation

if TYPE_CHECKING:
    from tree_sitter import Node

    from infrastructure.syntax import Syntax

Captures = dict[str, "Node"]

_COMMENTS = ("#", "//", "/*", "* ", "--")
"""What a line of comment starts with, in a file that has no grammar."""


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

    def search(
        self, pattern: re.Pattern[str], within: Lines | None = None
    ) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match in the code with its line, unless it starts in a comment or a docstring.

        A match's offsets are into its own `string`, which is the text that the grammar read.
        """
        code, (line, start, byte), end = self._code, (1, 0, 0), len(self._code)
        if within:
            starts = self._line_starts
            line, (start, byte) = within[0], starts[within[0] - 1]
            end = starts[min(within[1], len(starts) - 1)][0]
        documentation = self.syntax and Documentation(self.syntax.root, self.syntax.source)
        for match in pattern.finditer(code, start, end):
            passed = code[start : (start := match.start())]
            line, byte = line + passed.count("\n"), byte + len(passed.encode())
            if documentation:
                if not documentation.holds(byte):
                    yield line, match
            elif not self.lines[line - 1][:200].lstrip().startswith(_COMMENTS):
                yield line, match

    def find(self, pattern: re.Pattern[str], within: Lines) -> re.Match[str] | None:
        """The first match that `search` gives."""
        for _, match in self.search(pattern, within):
            return match
        return None

    def parts(self, kind: PartKind) -> Iterator[Part]:
        return (part for part in self.facts.parts if part.kind == kind)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _code(self) -> str:
        return self.syntax.source.decode() if self.syntax else self.text

    @cached_property
    def _line_starts(self) -> list[tuple[int, int]]:
        """Where each line starts, in characters and in bytes."""
        lines = self._code.split("\n")
        characters = accumulate((len(line) + 1 for line in lines), initial=0)
        octets = accumulate((len(line.encode()) + 1 for line in lines), initial=0)
        return list(zip(characters, octets, strict=True))


@dataclass(frozen=True)
class Framework:
    read: Callable[[Source], Iterable[Clue]]
    languages: Sequence[str] = ()
    """It reads the files in these languages, and those whose paths end in a match of `paths`."""
    paths: str = ""
    signs: Sequence[str] = ("",)
    """A file that holds none of these strings is skipped."""
    reads_tests: bool = False

    @cached_property
    def path_pattern(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.paths})$")


@cache
def frameworks() -> tuple[Framework, ...]:
    modules = (import_module(found.name) for found in walk_packages(__path__, f"{__name__}."))
    return tuple(one for module in modules for one in getattr(module, "FRAMEWORKS", ()))


@cache
def _candidates(language: str, purpose: Purpose) -> list[Framework]:
    """Data files are skipped, and most frameworks skip tests."""
    return [
        one
        for one in frameworks()
        if purpose != Purpose.DATA and (one.reads_tests or purpose != Purpose.TEST)
        if language in one.languages or one.paths
    ]


def clues_in(source: Source) -> tuple[Clue, ...]:
    """Every framework's clues in a file."""
    purpose = purpose_of(source.path)
    readers = (
        one.read
        for one in _candidates(source.facts.language, purpose)
        if source.facts.language in one.languages
        or (one.paths and one.path_pattern.search(source.path))
        if any(sign in source.text for sign in one.signs)
    )
    return tuple(dict.fromkeys(clue for read in dict.fromkeys(readers) for clue in read(source)))
