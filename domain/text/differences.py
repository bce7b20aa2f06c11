"""Which lines of a text are new, and where lines were removed. Blank lines are passed over."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

MOST_ALIGNED_LINES = 1000
"""Aligning can take cubic time, so longer stretches are compared by neighbouring lines."""


class Difference(NamedTuple):
    lines: tuple[tuple[int, int], ...]
    """The first and last of each run of new or altered lines, counted from 1."""
    removed_before: tuple[int, ...]
    """The lines above which something was removed. One may be past the end."""


def difference(before: str, after: str) -> Difference:
    old = [line for line in before.split("\n") if line.strip()]
    numbered = [(at, line) for at, line in enumerate(after.split("\n"), 1) if line.strip()]
    new = [line for _, line in numbered]
    numbers = [*(at for at, _ in numbered), after.count("\n") + 2]
    changed: set[int] = set()
    gaps = []
    for removed, added in _edits(old, new):
        at = added.start
        if added:
            changed.update(added)
        elif at and removed and _indent(removed[0]) > _indent(new[at] if at < len(new) else ""):
            changed.add(at - 1)  # the end of a block went, and no line marks where that ends
        else:
            gaps.append(numbers[at])
    runs = groupby(enumerate(sorted(changed)), lambda one: one[1] - one[0])
    places = ([at for _, at in run] for _, run in runs)
    return Difference(tuple((numbers[run[0]], numbers[run[-1]]) for run in places), tuple(gaps))


def _edits(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[Sequence[str], range]]:
    """The old lines of each edit, where they are known, and the places of its new lines."""
    start = shared_lines(old, new)
    end = shared_lines(old[start:][::-1], new[start:][::-1])
    before, after = old[start : len(old) - end], new[start : len(new) - end]
    if not (before and after) or max(len(before), len(after)) <= MOST_ALIGNED_LINES:
        for tag, *places in SequenceMatcher(None, before, after).get_opcodes():
            if tag != "equal":
                yield before[places[0] : places[1]], range(start + places[2], start + places[3])
        return
    lines, neighbours = {"", *old}, set(pairwise(["", *old, ""]))
    for at, (above, line) in enumerate(pairwise(["", *new, ""])):
        if line not in lines:
            yield (), range(at, at + 1)
        elif above in lines and (above, line) not in neighbours:
            yield (), range(at, at)


def shared_lines(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines both start with."""
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
