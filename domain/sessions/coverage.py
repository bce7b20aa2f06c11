"""How much of what an agent went on to read and edit its packs had held beforehand."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct
from rpds import HashTrieMap

from domain.maps.facts import Lines
from domain.packs.earlier import Portion, holder_of
from domain.sessions.events import Edit, Read, ToolUsed

Held: TypeAlias = "HashTrieMap[str, tuple[Lines, ...]]"
"""The lines of each file that a pack has shown."""


class Share(Struct, frozen=True):
    held: int
    of: int

    def __str__(self) -> str:
        return f"{self.held:,} of {self.of:,}"


class Coverage(Struct, frozen=True):
    files_edited: Share
    lines_read: Share


def holding(held: Held, shown: Iterable[Portion]) -> Held:
    for portion in shown:
        if portion.lines and portion.citation.startswith("K"):
            file = holder_of(portion.citation).removeprefix("K")
            held = held.insert(file, _merged((*held.get(file, ()), portion.lines)))
    return held


def read(held: Held, file: str, lines: Lines) -> Read:
    overlaps = ((max(first, lines[0]), min(last, lines[1])) for first, last in held.get(file, ()))
    return Read(file, lines, tuple(one for one in overlaps if one[0] <= one[1]))


def edit(held: Held, file: str) -> Edit:
    return Edit(file, was_held=file in held)


def of(uses: Iterable[ToolUsed]) -> Coverage:
    """A file counts once, as it stood at its first edit, and a line as it stood when first read."""
    edited: dict[str, bool] = {}
    lines: defaultdict[str, set[int]] = defaultdict(set)
    held_lines = 0
    for use in uses:
        for one in use.edits:
            edited.setdefault(one.file, one.was_held)
        for it in use.reads:
            held_lines += len(_numbers(it.held) - lines[it.file])
            lines[it.file] |= _numbers([it.lines])
    return Coverage(
        files_edited=Share(sum(edited.values()), len(edited)),
        lines_read=Share(held_lines, sum(map(len, lines.values()))),
    )


def _numbers(runs: Iterable[Lines]) -> set[int]:
    return {number for first, last in runs for number in range(first, last + 1)}


def _merged(runs: Iterable[Lines]) -> tuple[Lines, ...]:
    merged: list[Lines] = []
    for first, last in sorted(runs):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], last)
        else:
            merged.append((first, last))
    return tuple(merged)
