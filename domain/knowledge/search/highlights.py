"""Where a text has a query's words, and which of those places answers it best."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple
from unicodedata import normalize

from domain.knowledge.search.query import Parsed
from domain.text import scripts, words

STRETCH_CHARACTERS = 180
STRETCH_MARKS = 20
LONGEST_GAP = 30
"""Two words further apart than this are not side by side, whatever lies between."""

Span = tuple[int, int]
"""The first character, and the one after the last."""
Weights = Mapping[str, float]
"""How much each of a query's terms says. A rare one says more."""


class Mark(NamedTuple):
    start: int
    end: int
    terms: tuple[str, ...]
    """The query's terms that it has, in its own order."""


def marks_in(text: str, query: Parsed) -> list[Mark]:
    """In order. Those in text without spaces can overlap."""
    wanted, marks = set(query.terms), list[Mark]()
    for token in words.placed_tokens(text):
        if not wanted.isdisjoint(words.terms_of(token[0])):
            marks += _within(token[0], token.start(), wanted)
    found = {term for mark in marks for term in mark.terms}
    for literal in query.literals:
        if not (wanted and found.issuperset(words.terms(literal))):
            marks += _occurrences(text, literal)
    return sorted(marks)


def spans(marks: Iterable[Mark]) -> list[Span]:
    """Marks that touch are joined."""
    joined: list[Span] = []
    for start, end, _ in marks:
        if joined and start <= joined[-1][1]:
            start, before = joined.pop()
            end = max(end, before)
        joined.append((start, end))
    return joined


class Stretch(NamedTuple):
    start: int
    at: int
    """Where the first mark of its best line starts."""


def best_stretch(
    text: str, marks: Sequence[Mark], query: Parsed, weights: Weights, *, across_lines: bool
) -> Stretch | None:
    """The marks close together that say the most: different terms, and side by side as asked."""
    pairs = set(pairwise(query.terms))
    lines, joins = [0], [set[tuple[str, str]]()]
    for before, mark in pairwise(marks):
        lines.append(lines[-1] + text.count("\n", before.start, mark.start))
        is_beside = mark.start - before.end <= LONGEST_GAP
        is_beside = is_beside and not words.terms(text[before.end : mark.start])
        joins.append(pairs & {(before.terms[-1], mark.terms[0])} if is_beside else set())

    def worth(some: Sequence[int]) -> float:
        terms = {term for at in some for term in marks[at].terms}
        together = {pair for at in some for pair in pairwise(marks[at].terms) if pair in pairs}
        together.update(*(joins[at] for at in some[1:]))
        return math.fsum(weights.get(term, 1) for term in (*terms, *(one for one, _ in together)))

    def starting_at(first: int) -> list[int]:
        return [
            at
            for at in range(first, min(first + STRETCH_MARKS, len(marks)))
            if marks[at].start < marks[first].start + STRETCH_CHARACTERS
            and (across_lines or lines[at] == lines[first])
        ]

    if not marks:
        return None
    best = max(map(starting_at, range(len(marks))), key=worth)
    by_line = (list(line) for _, line in groupby(best, lines.__getitem__))
    return Stretch(marks[best[0]].start, marks[max(by_line, key=worth)[0]].start)


def _within(token: str, start: int, wanted: set[str]) -> Iterator[Mark]:
    """The words within a token. In text without spaces, one token can be a sentence."""
    for run, is_divided in scripts.runs(token):
        found = tuple(term for term in words.terms_of(run) if term in wanted)
        inner = [m for term in set(found) for m in _occurrences(run, term)] if is_divided else []
        if inner and scripts.is_unspaced(run):
            edges = {0, *accumulate(map(len, scripts.pieces(run)))}
            inner = [mark for mark in inner if {mark.start, mark.end} <= edges] or inner
        for first, last, terms in inner or [Mark(0, len(run), found)] * bool(found):
            yield Mark(start + first, start + last, terms)
        start += len(run)


def _occurrences(text: str, sought: str) -> Iterator[Mark]:
    spellings = "|".join(re.escape(normalize(form, sought)) for form in ("NFC", "NFD"))
    for found in re.finditer(spellings, text, re.IGNORECASE):
        yield Mark(*found.span(), (sought,))
