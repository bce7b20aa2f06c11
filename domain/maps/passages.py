"""Cutting text into passages: at headings where it has them, else between paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from domain.maps.facts import Lines, Part, PartKind
from domain.maps.outline import frontmatter_of, outline_of

PASSAGE_CHARACTERS = 1200
"""A passage ends at the first blank line past this size, or at twice the size without one."""
TITLE_CHARACTERS = 80
PAGE_BREAK = "\f"
"""On a line of its own, it begins each page of a document that has pages."""


def passages(lines: Sequence[str], within: Lines, *, prose: bool, path: str = "") -> Iterator[Part]:
    """Passages that cover every line of the range that is not blank."""
    found = outline_of(lines, path).headings if prose else []
    headings = {one.lines[0]: one.title[:TITLE_CHARACTERS] for one in found}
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
