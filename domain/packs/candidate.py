"""Something that a pack could hold, and the citation that names it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import UNSET, Struct

from domain.identity import Hash, short_id
from domain.maps.facts import Cell, Lines, MaybeCell

Form = Literal["source", "signature", "statement"]
"""How an item is shown: its whole text, its first lines, or a sentence that Satchel wrote."""


class Subject(Struct, frozen=True):
    """A node or an edge of the corpus, before it has a score."""

    citation: str
    kind: str
    repository: str | None
    path: str | None
    name: str
    lines: Lines | None = None
    signature: Lines | None = None
    blob: Hash | None = None
    """The text that the lines count in."""
    source: str | None = None
    """The id of the source that a passage of knowledge is from."""
    cell: MaybeCell = UNSET
    """Where the lines are in a notebook."""
    within: Lines | None = None
    """Of an excerpt, the lines of the whole symbol, or of the file if it is outside them all."""

    @property
    def whole_cell(self) -> MaybeCell:
        """Where `within` is in a notebook."""
        if self.cell is UNSET or not (self.within and self.lines):
            return self.cell
        above = self.lines[0] - self.cell.lines[0]
        return Cell(self.cell.number, (self.within[0] - above, self.within[1] - above))

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.path or self.source, self.name)))


class Candidate(Subject, frozen=True, kw_only=True):
    score: float
    reason: str
    signals: dict[str, float]
    """Each signal's share. The shares add up to the score."""
    form: Form | None = None
    """None unless the candidate was admitted."""
    size_bytes: int = 0

    @property
    def shown(self) -> Lines | None:
        if self.form == "source":
            return self.lines
        return self.signature if self.form == "signature" else None


_file_id = lru_cache(1024)(short_id)


def cite_symbol(repository: str, path: str, line: int) -> str:
    return f"K{_file_id(repository, path)}:L{line}"


def cite_passage(repository: str | None, path: str, chunk: int) -> str:
    return f"K{_file_id(repository, path)}:{chunk}"


def cite_node(repository: str | None, key: str) -> str:
    return f"N{short_id(repository, key)}"


def cite_edge(repository: str | None, source_key: str, kind: str, target_key: str) -> str:
    return f"E{short_id(repository, source_key, kind, target_key)}"


def cite_section(repository: str | None, key: str, section: int) -> str:
    return f"D{short_id(repository, key)}:{section}"


def section_number(citation: str) -> int:
    """The number in a citation that `cite_section` made."""
    return int(citation.rpartition(":")[2])


_CITATION = re.compile(r"\b(?:K[a-z0-9]{8}:L?\d+|D[a-z0-9]{8}:\d+|[NE][a-z0-9]{8})\b")


def citations_in(answer: str) -> Iterator[tuple[str, bool]]:
    """Everything shaped like a citation, and whether it can be nothing else.

    "Exception" has the shape of an edge's citation. Brackets, a digit or a colon settle it.
    """
    for match in _CITATION.finditer(answer):
        bracketed = answer[match.start() - 1 : match.end() + 1] == f"[{match[0]}]"
        yield match[0], bracketed or not match[0].isalpha()
