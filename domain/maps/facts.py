"""What a parser found in one file. Facts depend on nothing but that file's text and name."""

from bisect import bisect_right
from enum import StrEnum
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from domain.identity import Hash
from domain.log.blob import Blob, to_blob
from domain.maps.clues import Clue

Lines = tuple[int, int]
"""The first and last line, counted from 1."""

TOP_LEVEL = -1
"""Stands for the file itself where a part's index is expected."""


class PartKind(StrEnum):
    CLASS = "class"
    FUNCTION = "function"
    TYPE = "type"
    VARIABLE = "variable"
    TEST = "test"
    PASSAGE = "passage"
    ADDED = "added"
    """The one part of a node that was added through the API."""


class Trait(StrEnum):
    """What decides which uses of a name mean a symbol."""

    PRIVATE = "private"
    """Only its own file can name it, and those that include that file."""
    PROTOTYPE = "prototype"
    """A function that is declared here and defined elsewhere."""
    PARTIAL = "partial"
    """One piece of a class that is written in several files."""
    EXTENSION = "extension"
    """A function that is called as a member of a type that does not define it."""


class Part(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A symbol, or a passage of the text that lies outside every symbol."""

    kind: PartKind
    name: str
    lines: Lines
    signature: Lines
    parent: int = TOP_LEVEL
    summary: str = ""
    """The first line of its documentation."""
    comment_lines: int = 0
    """How many lines of comment stand directly above it."""
    receiver: str = ""
    """The type that a method belongs to, where it is written outside that type."""
    traits: tuple[Trait, ...] = ()
    type_parameters: int = 0
    """How many it has, in a language where `Result` and `Result<T>` are different types."""


class Namespace(Struct, frozen=True, array_like=True):
    name: str
    """With dots between its steps, and without the name of a namespace around it."""
    lines: Lines


class Import(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Makes `name` of `module` known in this file as `alias`.

    No name means the module itself, and `*` all of its names. No module means this file, which
    is how a name is exported under another. No alias binds nothing.

    In a language with namespaces, each declaration is a module: `a.b.C.D` is `C.D` of `a.b.C`.
    """

    module: str
    name: str
    alias: str
    line: int
    is_global: bool = False
    """It holds in every file of this file's project."""
    path: str = ""
    """Where the module's file is, if the import says so. That then holds for every other file."""


IMPLIED = 0
"""The line of an import that the language implies, such as of a file's own package."""

UNKNOWN = "?"
"""Heads a reference whose receiver cannot be told from the text: `?.save`."""
ROOT = "/"
"""Heads a name that is written in full, whatever namespace it stands in: `/.App.User`."""
ARITY = "#"
"""Joins a type's name to its number of type arguments, where that is part of it: `Result#1`."""
SELF = "self"
SUPER = "super"


Use = Literal["call", "base", "type", "mention"]


class Reference(Struct, frozen=True, array_like=True):
    """The first use of a dotted name within a part."""

    part: int
    name: str
    use: Use
    line: int


class Cell(Struct, frozen=True):
    """A place in a notebook, as a person finds it in Jupyter."""

    number: int
    """Counted from 1, over cells of every kind. It is not the execution count."""
    lines: Lines
    """Within the cell."""


MaybeCell = Cell | UnsetType
"""Outside a notebook it is unset, and so absent from JSON."""


def place_of(path: str, lines: Lines | None, cell: MaybeCell) -> str:
    """`a.py:3-9`, or in a notebook `a.ipynb[cell 4]:3-9`."""
    if cell is not UNSET:
        path, lines = f"{path}[cell {cell.number}]", cell.lines
    if lines is None:
        return path
    return f"{path}:{lines[0]}" if lines[0] == lines[1] else f"{path}:{lines[0]}-{lines[1]}"


class Facts(Struct, frozen=True, omit_defaults=True):
    text: Hash = ""
    language: str = ""
    title: str = ""
    """A source's title, which is searched as a file's path is."""
    path: str = ""
    """The file that a source was read from."""
    parts: tuple[Part, ...] = ()
    """A part comes after its parent."""
    imports: tuple[Import, ...] = ()
    references: tuple[Reference, ...] = ()
    clues: tuple[Clue, ...] = ()
    cells: tuple[int, ...] = ()
    """The line before each cell of a notebook."""
    namespaces: tuple[Namespace, ...] = ()
    """In the order of the text."""

    def is_sound(self) -> bool:
        """Whether every index is that of a part, and every line could be one."""
        lines = [line for part in self.parts for line in (*part.lines, *part.signature)]
        lines += [one.line for one in self.imports] + [one.line for one in self.references]
        return (
            all(TOP_LEVEL <= part.parent < index for index, part in enumerate(self.parts))
            and all(TOP_LEVEL <= one.part < len(self.parts) for one in self.references)
            and 0 <= min(lines, default=0) <= max(lines, default=0) < 2**31
        )

    def cell_at(self, lines: Lines | None) -> MaybeCell:
        if not (lines and (number := bisect_right(self.cells, lines[0]))):
            return UNSET
        start = self.cells[number - 1]
        return Cell(number, (lines[0] - start, lines[1] - start))

    def as_blob(self, text: Hash) -> Blob:
        """The blob of these facts. The text is its parent, so erasing the text erases it too."""
        return to_blob(replace(self, text=text), text)

    def own_lines(self, index: int) -> list[int]:
        """A part's lines with the comment above it, and without those of its members."""

        def taken(part: Part) -> range:
            return range(max(part.lines[0] - part.comment_lines, 1), part.lines[1] + 1)

        members = (taken(part) for part in self.parts if part.parent == index)
        return sorted(set(taken(self.parts[index])).difference(*members))

    def qualified_name(self, index: int) -> str:
        names: list[str] = []
        while index != TOP_LEVEL:
            names += self.parts[index].name, self.parts[index].receiver
            index = self.parts[index].parent
        return ".".join(filter(None, reversed(names)))


def document_blobs(text: str, facts: Facts) -> tuple[Blob, Blob]:
    blob = Blob(text.encode())
    return blob, facts.as_blob(blob.hash)
