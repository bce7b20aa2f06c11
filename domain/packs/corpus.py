"""What the pack rule asks of the read models.

A corpus is everything that one participant may read, and nothing else: every count and statistic
in it comes from those nodes alone. Nodes are numbered in the order of their keys, so the lower
number is also the stable way to break a tie.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from domain.identity import Hash
from domain.maps.facts import Lines
from domain.packs.candidate import Subject
from domain.packs.models import Models
from domain.text.paths import Purpose

if TYPE_CHECKING:
    from domain.packs.excerpts.spans import Spans

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


class Field(StrEnum):
    """A way in which nodes are indexed."""

    FILE_TEXT = "file_text"
    PATH_WORDS = "path_words"
    PART_TEXT = "part_text"
    """The words of a part, less those of the parts within it."""
    PART_NAME = "part_name"
    EXACT_PATH = "exact_path"
    """Every tail of a file's path, with and without its extension."""
    EXACT_NAME = "exact_name"
    """A symbol's name, alone and qualified by its class or module."""
    PHRASES = "phrases"
    """The four-word runs of a part's string literals."""


class Shape(IntEnum):
    """What sort of thing a node is."""

    FILE = 0
    CLASS = 1
    FUNCTION = 2
    TYPE = 3
    VARIABLE = 4
    TEST = 5
    PASSAGE = 6
    ADDED = 7
    # From here on, components: they are no part of a file, and each is its own file and parent.
    SERVICE = 8
    MODULE = 9
    ENDPOINT = 10
    DATA_ENTITY = 11
    OUTSIDE_SYSTEM = 12


def is_part(shapes: Ints) -> Bools:
    return np.asarray((shapes != Shape.FILE.value) & (shapes < Shape.SERVICE.value))


class Relation(IntEnum):
    """What sort of thing an edge is."""

    DEPENDS_ON = 0
    TESTS = 1
    HANDLES = 2
    READS = 3
    WRITES = 4
    USES_EXTERNAL = 5

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


class Address(NamedTuple):
    """Names a node from outside: `path` or `path::Class.method` in a repository, or an added id."""

    repository: str | None
    key: str


class Nodes(NamedTuple):
    shape: Ints
    purpose: Ints
    """The `Purpose` of the node's file."""
    file: Ints
    """The node of the file that holds it. A file holds itself."""
    parent: Ints
    """The node that directly contains it. A file is its own parent."""
    first_line: Ints
    last_line: Ints


class Standing(NamedTuple):
    """How near each file is to the heart of its repository."""

    uses: Floats
    """How many edges reach it from other source files."""
    folder: Floats
    """The source files in its folder, as a share of the most that any folder has."""
    tree: Floats
    """The same, for all that lie under its top folder."""


class Parts(NamedTuple):
    nodes: Ints
    files: Ints
    """For each, an index into the corpus's files."""


class Steps(NamedTuple):
    """Edges as seen from one of their ends."""

    origin: Ints
    """An index into the nodes that were asked about."""
    node: Ints
    edge: Ints
    relation: Ints
    certain: Bools
    outgoing: Bools


class Changes(NamedTuple):
    """One row for each file that each commit touched."""

    file: Ints
    """An index into the corpus's files."""
    commit: Ints
    time: Ints
    is_revert: Bools
    share: Floats
    """A commit says less of any one file the more source files it touched."""


class Corpus(Protocol):
    @property
    def models(self) -> Models: ...

    @property
    def nodes(self) -> Nodes: ...

    @property
    def files(self) -> Ints:
        """The node of each file."""

    @property
    def degrees(self) -> Ints:
        """How many edges each node has."""

    @property
    def standing(self) -> Standing: ...

    @property
    def parts(self) -> Mapping[Purpose, Parts]:
        """The symbols and passages, by what their files are for."""

    def path_of(self, node: int) -> str: ...

    def match(self, field: Field, terms: Mapping[str, float]) -> Floats:
        """Each node's BM25 score."""

    def holders(self, field: Field, terms: Sequence[str]) -> tuple[Ints, Ints]:
        """Every pair of a term's index and a node that holds that term."""

    def similarity(self, words: Sequence[str], nodes: Ints) -> Floats:
        """The cosine between what the words mean and what each node is about."""

    def steps(self, nodes: Ints) -> Steps:
        """Every edge at these nodes, in both directions."""

    def withheld(self, nodes: Ints) -> int:
        """How many nodes that may not be read lie one edge from these."""

    def locate(self, addresses: Iterable[Address]) -> Ints:
        """The nodes at those addresses that are in the corpus."""

    def within(self, component: str) -> Ints:
        """The files of a service, or those at or under a path."""

    def endpoints(self, method: str, path: str) -> Ints:
        """Those that would answer a request."""

    def pages_for(self, node: int) -> list[int]:
        """The module and the service that a node is in, or that it is."""

    def sections(self, node: int) -> Sequence[tuple[Subject, Hash | None]]:
        """The generated page of a module or a service, each section with what it quotes."""

    @property
    def changes(self) -> Changes: ...

    def match_commits(self, terms: Mapping[str, float]) -> Floats:
        """The BM25 score of each commit's subject."""

    def kinds(self, nodes: Ints) -> list[str]:
        """The kind of item that each node would make."""

    def describe(self, node: int, lines: Lines | None = None) -> Subject:
        """A node, or only these lines of its file."""

    def spans(self, file: int) -> "Spans": ...

    def own_lines(self, node: int) -> list[int]:
        """The lines whose words a part is found by: its comment's, and not its members'."""

    def comment_lines(self, node: int) -> int:
        """How many lines of comment stand directly above a part."""

    def text_of(self, node: int) -> Sequence[str]:
        """The lines of the file that a node is in."""

    def describe_edge(self, edge: int) -> Subject: ...
