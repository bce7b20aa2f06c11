"""Where in some files the task's terms and lines occur."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Floats, Ints
from domain.packs.exact import saturate, total
from domain.packs.excerpts.sheet import Sheet


class Hits(NamedTuple):
    """One row for each term in each span."""

    terms: Sequence[str]
    term: Ints
    span: Ints
    strength: Floats

    def summed(self, worths: Mapping[str, float], spans: int) -> Floats:
        """For each span, with the heaviest term counting as 1."""
        worth = np.array([worths.get(term, 0) for term in self.terms], float)
        return total(
            self.span, worth[self.term] * self.strength / (worth.max(initial=0) or 1), spans
        )


def hits_in(sheet: Sheet, terms: Collection[str]) -> Hits:
    size, found = len(sheet.file), [sheet.file[:0]]
    for start, spans in zip(sheet.starts.tolist(), sheet.spans, strict=True):
        term, span = spans.uses.of(terms)
        found.append(term * size + start + span)
    distinct, times = np.unique(np.concatenate(found), return_counts=True)
    term, span = np.divmod(distinct, size)
    # A word that is all over a file says little of where in it to look.
    in_file = term * len(sheet.files) + sheet.file[span]
    strength = saturate(times, half=0.5) / np.sqrt(np.bincount(in_file)[in_file])
    return Hits(terms=list(terms), term=term, span=span, strength=strength)


def copied(sheet: Sheet, lines: frozenset[str]) -> Floats:
    """How surely the task has copied a line from each span."""
    found = np.zeros(len(sheet.file))
    for start, spans in zip(sheet.starts, sheet.spans, strict=True) if lines else ():
        if both := lines.intersection(spans.stripped):
            at = np.flatnonzero(np.fromiter(map(both.__contains__, spans.stripped), bool))
            found[start + spans.holding(at + 1)] = math.sqrt(len(both) / len(at))
    return found
