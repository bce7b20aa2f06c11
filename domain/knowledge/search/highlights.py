"""Where a text has a query's words, and which of those places answers it best."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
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
    wanted = set(query.terms)
    placed = list(words.placed_tokens(text, wanted))
    within = {token: _within(token, wanted) for token in {token for _, token in placed}}
    marks = [
        Mark(at + start, at + end, terms)
        for at, token in placed
        for start, end, terms in within[token]
    ]
    found = {term for inner in within.values() for mark in inner for term in mark.terms}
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
    if not marks:
        return None
    pairs = set(pairwise(query.terms))
    worths: dict[object, float] = {pair: weights.get(pair[0], 1) for pair in pairs}
    inner = {}
    for terms in {mark.terms for mark in marks}:
        inner[terms] = {*terms, *pairs.intersection(pairwise(terms))}
        worths |= {term: weights.get(term, 1) for term in terms}
    # What each mark says alone, and what it says when the mark before it counts too.
    alone = [inner[mark.terms] for mark in marks]
    lines, following = [0], alone.copy()
    for at, (before, mark) in enumerate(pairwise(marks), 1):
        lines.append(lines[-1] + text.count("\n", before.start, mark.start))
        pair = before.terms[-1], mark.terms[0]
        is_near = pair in pairs and mark.start - before.end <= LONGEST_GAP
        if is_near and not words.terms(text[before.end : mark.start]):
            following[at] = alone[at] | {pair}
    starts = [mark.start for mark in marks]

    def best_of(firsts: range, *, in_one_line: bool) -> range:
        best, most = firsts, -1.0
        for first in firsts:
            end = min(len(marks), first + STRETCH_MARKS)
            stop = bisect_left(starts, starts[first] + STRETCH_CHARACTERS, first, end)
            stop = bisect_right(lines, lines[first], first, stop) if in_one_line else stop
            said = alone[first].union(*following[first + 1 : stop])
            if (worth := math.fsum(map(worths.__getitem__, said))) > most:
                best, most = range(first, stop), worth
        return best

    best = best_of(range(len(marks)), in_one_line=not across_lines)
    return Stretch(start=starts[best.start], at=starts[best_of(best, in_one_line=True).start])


def _within(token: str, wanted: set[str]) -> list[Mark]:
    """The words within a token. In text without spaces, one token can be a sentence."""
    if token.isascii():
        return [Mark(0, len(token), tuple(filter(wanted.__contains__, words.terms_of(token))))]
    marks, start = [], 0
    for run, is_divided in scripts.runs(token):
        found = tuple(term for term in words.terms_of(run) if term in wanted)
        inner = [m for term in set(found) for m in _occurrences(run, term)] if is_divided else []
        if inner and scripts.is_unspaced(run):
            edges = {0, *accumulate(map(len, scripts.pieces(run)))}
            inner = [mark for mark in inner if {mark.start, mark.end} <= edges] or inner
        for first, last, terms in inner or [Mark(0, len(run), found)] * bool(found):
            marks.append(Mark(start + first, start + last, terms))
        start += len(run)
    return marks


def _occurrences(text: str, sought: str) -> Iterator[Mark]:
    spellings = "|".join(re.escape(normalize(form, sought)) for form in ("NFC", "NFD"))
    for found in re.finditer(spellings, text, re.IGNORECASE):
        yield Mark(*found.span(), (sought,))
