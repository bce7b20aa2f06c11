"""What a result shows of a passage or a symbol, which always includes the line that matched."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.knowledge.search.highlights import Mark, Span, Weights, best_stretch, marks_in, spans
from domain.knowledge.search.query import Parsed
from domain.maps.facts import Lines
from domain.maps.outline import frontmatter_of
from domain.packs.candidate import Subject
from domain.text import turns, words
from domain.text.paths import is_prose
from domain.text.scripts import SOFT_HYPHEN

RESULT_LINES = 60
"""A longer symbol is shown by its signature, and the lines around the match."""
AROUND_MATCH_LINES = 8
MOST_CHARACTERS = 8000
SNIPPET_CHARACTERS = 240
LEAD_CHARACTERS = 60
SURROUNDING_LINES = 3
SURROUNDING_CHARACTERS = 400

_GAP = "…\n"


class Shown(NamedTuple):
    line: int | None
    """None if only its name has the query's words."""
    ranges: list[Lines]
    """The lines that the text is made of."""
    text: str
    highlights: list[Span]
    snippet: str
    before: str
    after: str


def show(
    subject: Subject, lines: Sequence[str], own: Sequence[int], query: Parsed, weights: Weights
) -> Shown:
    """`own` numbers the lines that it was found by: its comment's, and not its members'."""
    assert subject.lines
    first, last = min([subject.lines[0], *own[:1]]), subject.lines[1]
    is_own = set(own)
    searched = "\n".join(
        [text * (at in is_own) for at, text in enumerate(lines[first - 1 : last], first)]
    )
    is_transcript = turns.is_transcript(subject.path)
    flows = not is_transcript and bool(subject.source or is_prose(subject.path or ""))

    marks, body = marks_in(searched, query), _past_frontmatter(searched)
    # Unless the query's words are there alone, a page's prose says more than its fields.
    in_body = [mark for mark in marks if mark.start >= body]
    stretch = best_stretch(searched, in_body or marks, query, weights, across_lines=flows)
    at = stretch.at if stretch else 0
    line = first + searched.count("\n", 0, at) if stretch else None
    start, end = searched.rfind("\n", 0, at) + 1, f"{searched}\n".index("\n", at)
    within = (body * bool(in_body), len(searched)) if flows or not stretch else (start, end)
    opening = turns.opening_of(searched[start:end]) if is_transcript else ""

    ranges = _ranges(subject, first, line)
    text, place = _joined(lines, ranges, line)
    text = _abridged(text, place + at - start)
    before = "\n".join(lines[max(ranges[0][0] - 1 - SURROUNDING_LINES, 0) : ranges[0][0] - 1])
    after = "\n".join(lines[ranges[-1][1] : ranges[-1][1] + SURROUNDING_LINES])
    return Shown(
        line=line,
        ranges=ranges,
        text=text,
        highlights=spans(marks if text == f"{searched}\n" else marks_in(text, query)),
        snippet=_snippet(searched, within, marks, stretch.start if stretch else 0, opening),
        before=before.strip("\n\f")[-SURROUNDING_CHARACTERS:],
        after=after.strip("\n\f")[:SURROUNDING_CHARACTERS],
    )


def _past_frontmatter(text: str) -> int:
    lines = text.split("\n")
    return sum(len(line) + 1 for line in lines[: (frontmatter_of(lines) or (0, 0))[1]])


def _ranges(subject: Subject, comment: int, line: int | None) -> list[Lines]:
    assert subject.lines
    first, last = subject.lines
    head = (
        subject.signature if subject.signature and last - first >= RESULT_LINES else (first, last)
    )
    if line is None or head[0] <= line <= head[1]:
        return [head]
    around = max(line - AROUND_MATCH_LINES, comment), min(line + AROUND_MATCH_LINES, last)
    upper, lower = sorted([head, around])
    return [upper, lower] if upper[1] + 1 < lower[0] else [(upper[0], max(upper[1], lower[1]))]


def _joined(lines: Sequence[str], ranges: Sequence[Lines], line: int | None) -> tuple[str, int]:
    """The text of the ranges, and where in it the line starts."""
    pieces: list[str] = []
    place = 0
    for first, last in ranges:
        pieces += [_GAP] * bool(pieces)
        own = [f"{text}\n" for text in lines[first - 1 : last]]
        if line is not None and first <= line <= last:
            place = sum(map(len, [*pieces, *own[: line - first]]))
        pieces += own
    return "".join(pieces), place


def _abridged(text: str, at: int) -> str:
    """A passage is never cut within a line, and one line can be a whole file."""
    if len(text) <= MOST_CHARACTERS:
        return text
    start = max(at - MOST_CHARACTERS // 4, 0)
    end = start + MOST_CHARACTERS
    return "…" * (start > 0) + text[start:end] + _GAP * (end < len(text))


def _snippet(text: str, within: Span, marks: Sequence[Mark], at: int, opening: str) -> str:
    """The text around a place, on one line, with each match between `**`.

    The opening of a transcript's line is never cut off.
    """
    first, last = within
    start = first if last - first <= SNIPPET_CHARACTERS else at - LEAD_CHARACTERS
    start = done = first if start <= first + len(opening) else max(_at_space(text, start), first)
    limit = max(start, at - LEAD_CHARACTERS) + SNIPPET_CHARACTERS
    end = last if limit >= last else _at_space(text, limit)
    shown = [mark for mark in marks if start <= mark.start < min(limit, last)]
    sought = {term for mark in shown for term in mark.terms}
    pieces: list[str] = []
    for left, right in spans(shown):
        pieces += text[done:left], f"**{_as_sought(text[left:right], sought)}**"
        done = right
    end = max(done, end)
    line = " ".join("".join([*pieces, text[done:end]]).split())
    lead = f"{opening}…" if text[first:start].strip() else ""
    return lead + line + "…" * bool(text[end:last].strip())


def _as_sought(word: str, sought: set[str]) -> str:
    """A word with a soft hyphen is shown as one word or as two, whichever was asked for."""
    if SOFT_HYPHEN not in word:
        return word
    whole = word.replace(SOFT_HYPHEN, "")
    return whole if sought.intersection(words.terms(whole)) else word.replace(SOFT_HYPHEN, "-")


def _at_space(text: str, at: int) -> int:
    """A place at or a little before this one where no word is cut."""
    space = max(text.rfind(blank, max(at - 20, 0), at) for blank in " \n")
    return at if space < 0 and at >= 20 else space + 1
