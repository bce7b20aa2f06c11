"""A part that leads a pack, and finding the part that a line belongs to."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from domain.packs.corpus import Corpus, Ints, Nodes
from domain.packs.weights import Signal

T = TypeVar("T")

NO_PART = -1


class Leader(NamedTuple):
    node: int
    signal: Signal
    lines: tuple[int, ...]
    """The lines that must be shown if it is too long to show whole."""


def parts_of(nodes: Nodes, file: int) -> range:
    """A file's parts. Each comes after the one that contains it."""
    return range(file + 1, int(nodes.file.searchsorted(file, side="right")))


def owners_of_lines(nodes: Nodes, file: int) -> Ints:
    """For each line number, the innermost part there. The last entry is for all later lines."""
    parts = parts_of(nodes, file)
    owners = np.full(nodes.last_line[parts.start : parts.stop].max(initial=0) + 2, NO_PART)
    for part in parts:
        owners[nodes.first_line[part] : nodes.last_line[part] + 1] = part
    return owners


def line_of(corpus: Corpus, edge: int, source: int) -> tuple[int, ...]:
    """The line that makes an edge, if it is in the file of the edge's source."""
    shown = corpus.describe_edge(edge)
    return shown.lines[:1] if shown.lines and shown.path == corpus.describe(source).path else ()


def in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [one for one in chain.from_iterable(zip_longest(*lists)) if one is not None]
