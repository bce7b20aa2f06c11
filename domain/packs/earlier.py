"""Leaving out of a pack what its reader has been given already."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TypeAlias

from msgspec import UNSET, Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from domain.errors import Erased
from domain.identity import Hash
from domain.maps.facts import Lines
from domain.packs import weights as w
from domain.packs.block import Reader, body, excerpt
from domain.packs.candidate import Candidate, Subject, cite_symbol


class Portion(Struct, frozen=True, array_like=True):
    """The lines that an item showed. One that was only named has none."""

    citation: str
    blob: Hash | None = None
    lines: Lines | None = None


Portions: TypeAlias = "HashTrieMap[str, tuple[Portion, ...]]"
"""By the id that their citations start with, which is their file's."""


def portions_of(items: Iterable[Candidate]) -> tuple[Portion, ...]:
    return tuple(Portion(one.citation, one.shown and one.blob, one.shown) for one in items)


def holder_of(citation: str) -> str:
    return citation.partition(":")[0]


def adding(known: Portions, given: Iterable[Portion]) -> Portions:
    """Only a file's latest portions are kept, so that a long session costs no more for each."""
    for portion in given:
        others = known.get(holder := holder_of(portion.citation), ())
        known = known.insert(holder, (*others, portion)[-w.REMEMBERED_PORTIONS :])
    return known


class Earlier:
    """Text counts as given wherever it has since moved to in its file, and not once it changes."""

    def __init__(self, known: Portions, read: Reader) -> None:
        self._known = known
        self._read = read
        self._lines: dict[tuple[str, Hash], set[int]] = {}

    def has_whole(self, subject: Subject) -> bool:
        if subject.kind == "edge" or not (subject.blob and subject.lines):
            return self._has_named(subject)
        return not self._new_runs(subject, subject.lines)

    def new_in(self, item: Candidate, heading: Callable[[Candidate], str]) -> list[Candidate]:
        """The item, or those stretches of it that are new, or nothing."""
        if not item.shown:
            return [] if self._has_named(item) or self.has_whole(item) else [item]
        runs = self._new_runs(item, item.shown)
        if not runs:
            return []
        if not (item.form == "source" and item.signature and item.cell is UNSET):
            return [item]
        pieces = [self._piece(item, run, heading, is_first=run == runs[0]) for run in runs]
        saved_bytes = item.size_bytes - sum(one.size_bytes for one in pieces)
        return pieces if saved_bytes >= w.WORTH_TRIMMING_BYTES else [item]

    def _piece(
        self, item: Candidate, lines: Lines, heading: Callable[[Candidate], str], *, is_first: bool
    ) -> Candidate:
        own = cite_symbol(item.repository or "", item.path or "", lines[0])
        piece = replace(
            item,
            citation=item.citation if is_first else own,
            lines=lines,
            within=item.within or item.lines,
        )
        return replace(piece, size_bytes=len((heading(piece) + body(piece, self._read)).encode()))

    def _has_named(self, subject: Subject) -> bool:
        return any(one.citation == subject.citation for one in self._portions(subject))

    def _portions(self, subject: Subject) -> Sequence[Portion]:
        return self._known.get(holder_of(subject.citation), ())

    def _new_runs(self, subject: Subject, lines: Lines) -> list[Lines]:
        """The runs of lines that have not been given, without blank lines at their ends."""
        if not (subject.blob and self._portions(subject)):
            return [lines]
        if (key := (holder_of(subject.citation), subject.blob)) not in self._lines:
            self._lines[key] = set(self._given_lines(self._portions(subject), subject.blob))
        text = self._read(subject.blob)[: lines[1]]
        written = (at for at in range(lines[0], len(text) + 1) if text[at - 1].strip())
        runs = (
            list(run) for was, run in groupby(written, self._lines[key].__contains__) if not was
        )
        return [(run[0], run[-1]) for run in runs]

    def _given_lines(self, portions: Iterable[Portion], blob: Hash) -> Iterator[int]:
        text = "\n".join(["", *self._read(blob), ""])
        for portion in portions:
            if portion.lines and portion.blob == blob:
                yield from range(portion.lines[0], portion.lines[1] + 1)
            elif portion.lines and portion.blob:
                with suppress(Erased):
                    given = excerpt(self._read, portion.blob, portion.lines)
                    if (at := text.find(f"\n{given}")) >= 0:
                        first = text.count("\n", 0, at + 1)
                        yield from range(first, first + given.count("\n"))
