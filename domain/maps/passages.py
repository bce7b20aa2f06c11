"""Cutting text into passages: at headings where it has them, else between paragraphs."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from domain.maps.facts import Lines, Part, PartKind

PASSAGE_CHARACTERS = 1200
"""A passage ends at the first blank line past this size, or at twice the size without one."""
TITLE_CHARACTERS = 80
PAGE_BREAK = "\f"
"""On a line of its own, it begins each page of a document that has pages."""

_HASHES = re.compile(r"#{1,6} +(\S.*)")
_UNDERLINE = re.compile(r"([=\-~^*\"#+])\1{2,}\s*")
_FENCE = re.compile(r" {0,3}(```|~~~)")
_RULE = re.compile(r" {0,3}-{3,}\s*")
_ENTRY = re.compile(r"""\s*(["']?\w[\w -]{0,60}["']?\s*:(?!//)|- )""")


def passages(lines: Sequence[str], within: Lines, *, prose: bool) -> Iterator[Part]:
    """Passages that cover every line of the range that is not blank."""
    headings = dict(_headings(lines)) if prose else {}
    title, first, last, size = "", 0, 0, 0
    cuts = headings.keys() - _stacked(lines, headings)
    for number in range(within[0], within[1] + 1):
        line = lines[number - 1]
        blank = not line.strip()
        full = size >= PASSAGE_CHARACTERS * (1 if blank else 2)
        if first and (full or number in cuts or line == PAGE_BREAK):
            yield Part(
                kind=PartKind.PASSAGE, name=title, lines=(first, last), signature=(first, first)
            )
            first, size = 0, 0
        title = headings.get(number, title)
        if not blank:
            first, last, size = first or number, number, size + len(line)
    if first:
        yield Part(kind=PartKind.PASSAGE, name=title, lines=(first, last), signature=(first, first))


def frontmatter_of(lines: Sequence[str]) -> Lines | None:
    """The lines of its two fences. If it is never closed, the second lies past the end."""
    first = next((index for index, line in enumerate(lines) if line.strip()), None)
    if first is None or not _RULE.fullmatch(lines[first]):
        return None
    inside = list(
        takewhile(lambda line: not (_RULE.fullmatch(line) or line == "..."), lines[first + 1 :])
    )
    # A text can also open with a horizontal rule, and then no entry follows.
    opening = takewhile(str.strip, dropwhile(lambda line: line.strip()[:1] in "#", inside))
    return (first + 1, first + len(inside) + 2) if any(map(_ENTRY.match, opening)) else None


def title_of(lines: Sequence[str]) -> str:
    """The first heading."""
    return next((title for _, title in _headings(lines)), "")


def _stacked(lines: Sequence[str], headings: dict[int, str]) -> set[int]:
    """The headings that follow only frontmatter or another heading, and so cut nothing off."""
    front = frontmatter_of(lines) if headings else None
    starts = [*([front[1]] if front else []), *headings]
    return {
        end
        for start, end in pairwise(starts)
        if sum(any(map(str.isalnum, line)) for line in lines[start - 1 : end - 1])
        <= (start in headings)
    }


def _headings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Markdown and reStructuredText headings, by the line on which each begins."""
    fenced, (_, start) = False, frontmatter_of(lines) or (0, 0)
    for index, line in enumerate(lines[start:], start):
        fenced ^= bool(_FENCE.match(line)) and not _underlines(lines, index)
        if fenced:
            continue
        if hashes := _HASHES.fullmatch(line):
            yield index + 1, hashes[1].rstrip(" #")[:TITLE_CHARACTERS]
        elif _underlines(lines, index):
            overlined = index > 1 and lines[index - 2] == line
            yield index - overlined, lines[index - 1].strip()[:TITLE_CHARACTERS]


def _underlines(lines: Sequence[str], index: int) -> bool:
    if index == 0 or not _UNDERLINE.fullmatch(lines[index]):
        return False
    stands_alone = index == 1 or not lines[index - 2].strip() or lines[index - 2] == lines[index]
    return stands_alone and any(map(str.isalnum, lines[index - 1]))
