"""Cutting a file into spans: a few lines of one symbol that start and end with a statement."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from domain.maps.facts import TOP_LEVEL, Facts, Part, PartKind
from domain.packs import weights as w
from domain.packs.corpus import Bools, Floats, Ints
from domain.packs.excerpts.layout import WITHIN_STATEMENT, Kind, layout_of
from domain.packs.excerpts.uses import Uses, uses_in


class Spans(NamedTuple):
    """Together they hold every line of a file that is not blank. No task has a say in them."""

    first: Ints
    last: Ints
    owner: Ints
    """The innermost part, counted from 1. The file itself is 0."""
    host: Ints
    """The owner or, if that is too slight for a heading of its own, what contains it."""
    joins: Bools
    """Whether it can be shown in one item with the span before it."""
    is_tail: Bools
    """Whether it ends a block that it does not begin, and holds little else."""
    indent: Ints
    """Of the first line."""
    kinds: Floats
    """For each kind of line, its share of each span."""
    offsets: Ints
    """How many bytes lie before each line, and before the end of the file."""
    lines: list[str]
    stripped: list[str]
    uses: Uses

    def holding(self, lines: Ints) -> Ints:
        """The span of each line. A blank line goes with the span before it."""
        return np.maximum(self.first.searchsorted(lines, side="right") - 1, 0)


def cut(lines: list[str], facts: Facts) -> Spans:
    stripped = list(map(str.strip, lines))
    for marker in facts.cells:
        stripped[marker - 1] = ""
    layout = layout_of(lines, stripped)
    written = np.flatnonzero(~layout.is_blank)
    region = _regions(len(lines), facts.parts)[written]
    cell = np.searchsorted(facts.cells, written, side="right")
    changes = np.flatnonzero(np.diff(region, prepend=0.5) * 2 + np.diff(cell, prepend=0) / 2)
    costs = layout.cut_cost[written].tolist()
    runs = pairwise([*changes.tolist(), len(written)])
    starts = np.array([start for run in runs for start in _starts(costs, *run)], int)
    sizes = np.diff(starts, append=len(written))
    first, last = written[starts], written[sizes.cumsum() - 1]

    kinds = np.zeros((len(Kind), len(starts)))
    np.add.at(kinds, (layout.kind[written], np.arange(len(starts)).repeat(sizes)), 1)
    owner = np.abs(region[starts])
    host = np.array(_hosts(facts.parts))[owner]
    line_bytes = np.fromiter(map(len, map(str.encode, lines)), int, len(lines)) + 1
    return Spans(
        first=first + 1,
        last=last + 1,
        owner=owner,
        host=host,
        joins=(np.diff(host, prepend=-1) == 0) & (np.diff(cell[starts], prepend=0) == 0),
        is_tail=(layout.indent[last] < layout.indent[first]) & (sizes <= w.TAIL_LINES),
        indent=layout.indent[first],
        kinds=kinds / sizes,
        offsets=np.append(0, line_bytes.cumsum()),
        lines=lines,
        stripped=stripped,
        uses=uses_in(stripped, first.searchsorted(np.arange(len(lines)), side="right") - 1),
    )


def _regions(lines: int, parts: Sequence[Part]) -> Ints:
    """For each line, its innermost part. The number is negative in the comment above a part."""
    region = np.zeros(lines, int)
    for number, part in enumerate(parts, 1):
        start = part.lines[0] - 1
        region[max(start - part.comment_lines, 0) : start] = -number
        region[start : part.lines[1]] = number
    return region


def _hosts(parts: Sequence[Part]) -> list[int]:
    hosts = [0]
    for number, part in enumerate(parts, 1):
        lines = part.lines[1] - part.lines[0] + 1
        is_local = part.parent != TOP_LEVEL and parts[part.parent].kind == PartKind.FUNCTION
        if is_local or part.kind == PartKind.VARIABLE:
            is_slight = lines <= w.SLIGHT_LINES
        else:
            is_slight = lines == 1 and part.parent != TOP_LEVEL
        hosts.append(hosts[part.parent + 1] if is_slight else number)
    return hosts


def _starts(costs: list[int], start: int, stop: int) -> Iterator[int]:
    """Each span ends at the best place within reach. Only a very long statement is divided.

    The last few lines stay together, unless there is a better place among them than their first.
    """
    yield (first := start)
    while reach := costs[start + w.SHORTEST_SPAN : min(start + w.SPAN_LINES + 1, stop - 1)]:
        nearest, at = start + w.SHORTEST_SPAN, len(reach) - 1 - reach[::-1].index(min(reach))
        is_short = stop - start <= w.SPAN_LINES + w.SHORTEST_SPAN
        if is_short and (start == first or reach[at] >= min(costs[start], WITHIN_STATEMENT)):
            return
        if reach[at] >= WITHIN_STATEMENT:
            further = costs[nearest : min(start + w.LONGEST_SPAN, stop)]
            if ends := [place for place, cost in enumerate(further) if cost < WITHIN_STATEMENT]:
                at = ends[0]
            elif stop - start <= w.LONGEST_SPAN:
                return
        yield (start := nearest + at)
