"""Cutting text into passages: at headings where it has them, else between paragraphs."""

import re
from collections.abc import Iterator, Sequence

from domain.facts import Lines, Part, PartKind

PASSAGE_CHARACTERS = 1200
"""A passage ends at the first blank line past this size, or at twice the size without one."""
TITLE_CHARACTERS = 80

_HASHES = re.compile(r"#{1,6} +(\S.*)")
_UNDERLINE = re.compile(r"([=\-~^*\"#+])\1{2,}\s*")
_FENCE = re.compile(r" {0,3}(```|~~~)")


def passages(lines: Sequence[str], within: Lines, *, prose: bool) -> Iterator[Part]:
    """Passages that cover every line of the range that is not blank."""
    headings = dict(_headings(lines)) if prose else {}
    title, first, last, size = "", 0, 0, 0
    for number in range(within[0], within[1] + 1):
        line = lines[number - 1]
        blank = not line.strip()
        full = size >= PASSAGE_CHARACTERS * (1 if blank else 2)
        if first and (full or number in headings):
            yield Part(PartKind.PASSAGE, title, (first, last), (first, first))
            first, size = 0, 0
        title = headings.get(number, title)
        if not blank:
            first, last, size = first or number, number, size + len(line)
    if first:
        yield Part(PartKind.PASSAGE, title, (first, last), (first, first))


def _headings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Markdown and reStructuredText headings, by the line on which each begins."""
    fenced = False
    for index, line in enumerate(lines):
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
