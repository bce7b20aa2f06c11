"""Showing where a text has a query's words."""

import re
from collections.abc import Iterator, Sequence

from domain.knowledge.search.query import Parsed
from domain.maps.passages import frontmatter_of
from domain.text import words

MOST_CHARACTERS = 8000
SNIPPET_CHARACTERS = 240
LEAD_CHARACTERS = 60

Span = tuple[int, int]
"""The first character, and the one after the last."""


def spans(text: str, query: Parsed) -> list[Span]:
    """Where the words are, in order. Those that touch are joined."""
    joined: list[Span] = []
    for start, end in sorted(_places(text, query)):
        if joined and start <= joined[-1][1]:
            start, before = joined.pop()
            end = max(end, before)
        joined.append((start, end))
    return joined


def abridged(text: str, query: Parsed) -> str:
    """A passage is never cut within a line, and one line can be a whole file."""
    if len(text) <= MOST_CHARACTERS:
        return text
    start = max(min(_places(text, query), default=(0, 0))[0] - MOST_CHARACTERS // 4, 0)
    end = start + MOST_CHARACTERS
    return "…" * (start > 0) + text[start:end] + "…\n" * (end < len(text))


def snippet(text: str, marks: Sequence[Span]) -> str:
    """The stretch with the most different matches, on one line, with each between `**`."""
    text, marks = _past_frontmatter(text, marks)

    def within(at: int) -> Sequence[Span]:
        limit = marks[at][0] + SNIPPET_CHARACTERS - LEAD_CHARACTERS
        return [one for one in marks[at : at + 20] if one[0] < limit]

    shown = max(
        map(within, range(len(marks))),
        key=lambda some: len({text[start:end].casefold() for start, end in some}),
        default=(),
    )
    start = done = _at_space(text, max(shown[0][0] - LEAD_CHARACTERS, 0) if shown else 0)
    pieces: list[str] = []
    for first, last in shown:
        pieces += text[done:first], f"**{text[first:last]}**"
        done = last
    end = max(done, _at_space(text, start + SNIPPET_CHARACTERS))
    line = " ".join("".join([*pieces, text[done:end]]).split())
    return "…" * bool(text[:start].strip()) + line + "…" * bool(text[end:].strip())


def _places(text: str, query: Parsed) -> Iterator[Span]:
    terms = set(query.terms)
    if not terms:
        literal = re.escape(query.literal)
        yield from (match.span() for match in re.finditer(literal, text, re.IGNORECASE))
    for token in set(words.tokens(text)):
        if found := terms.intersection(words.terms_of(token)):
            # Text without spaces is marked by the character, and any other by the word.
            pieces = [term for term in found if not term.isascii() and term in token]
            for piece in pieces or [token]:
                yield from _occurrences(text, piece, whole=not pieces)


def _occurrences(text: str, piece: str, *, whole: bool) -> Iterator[Span]:
    start = text.find(piece)
    while start >= 0:
        end = start + len(piece)
        if not (whole and words.tokens(text[start - 1 : start] + text[end : end + 1])):
            yield start, end
        start = text.find(piece, end)


def _at_space(text: str, at: int) -> int:
    """A place at or a little before this one where no word is cut."""
    if at >= len(text):
        return len(text)
    space = max(text.rfind(blank, max(at - 20, 0), at) for blank in " \n")
    return at if space < 0 and at >= 20 else space + 1


def _past_frontmatter(text: str, marks: Sequence[Span]) -> tuple[str, Sequence[Span]]:
    """Unless the query's words are there alone, a page's prose says more than its fields."""
    lines = text.split("\n")
    start = sum(len(line) + 1 for line in lines[: (frontmatter_of(lines) or (0, 0))[1]])
    later = [(first - start, last - start) for first, last in marks if first >= start]
    return (text[start:], later) if later else (text, marks)
