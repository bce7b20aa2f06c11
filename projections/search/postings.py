"""For each term, the rows that hold it and how often."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Ints
from domain.packs.exact import join, spread
from projections.core.arrays import hashed, offsets_of

_MOST_TIMES = 2**16 - 1


class Hits(NamedTuple):
    term: Ints
    """An index into the terms that were looked up."""
    row: Ints
    times: Ints


class Postings(NamedTuple):
    """Raw counts only: statistics are taken at query time, from the rows then visible."""

    terms: Ints
    offsets: Ints
    rows: Ints
    times: Ints
    lengths: Ints

    def look_up(self, terms: Ints) -> Hits:
        term, found = join(terms, self.terms)
        starts, stops = self.offsets[found], self.offsets[found + 1]
        runs = [slice(0), *map(slice, starts.tolist(), stops.tolist())]
        rows, times = (
            np.concatenate([one[run] for run in runs]) for one in (self.rows, self.times)
        )
        return Hits(np.repeat(term, stops - starts), rows, times)

    def regrouped(self, new_rows: Ints) -> "Postings":
        """Move each row's counts to its new row. A row whose new row is negative is dropped."""
        term = np.repeat(np.arange(len(self.terms)), np.diff(self.offsets))
        row = new_rows[self.rows]
        hits = Hits(term[row >= 0], row[row >= 0], self.times[row >= 0])
        return _from_hits(self.terms, hits, len(self.lengths))


class PostingsBuilder:
    """Collects tokens, and analyses each distinct one only once."""

    def __init__(self, analyse: Callable[[str], Sequence[str]] = lambda token: (token,)) -> None:
        self._analyse = analyse
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._tokens: list[int] = []
        self._rows: list[int] = []
        self._ends: list[int] = []

    def add(self, row: int, tokens: Iterable[str]) -> None:
        self._tokens += map(self._numbers.__getitem__, tokens)
        self._rows.append(row)
        self._ends.append(len(self._tokens))

    def build(self, size: int) -> Postings:
        """The postings of rows 0 to `size`."""
        analysed = list(map(self._analyse, self._numbers))
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        term_numbers = np.fromiter(
            map(numbers.__getitem__, chain.from_iterable(analysed)), np.int64
        )
        terms, term_of = np.unique(hashed(numbers), return_inverse=True)
        offsets = offsets_of(list(map(len, analysed)))

        rows = np.repeat(np.array(self._rows, np.int64), np.diff([0, *self._ends]))
        tokens = np.fromiter(self._tokens, np.int64, len(self._tokens))
        pairs, times = np.unique(tokens * size + rows, return_counts=True)
        token, row = np.divmod(pairs, size)
        owner, at = spread(offsets[token], offsets[token + 1])
        return _from_hits(terms, Hits(term_of[term_numbers[at]], row[owner], times[owner]), size)


def _from_hits(terms: Ints, hits: Hits, size: int) -> Postings:
    """The hits may be in any order. Those of one term in one row are added up."""
    # One number for each hit, since sorting numbers is far quicker than finding their order.
    numbers = np.sort((hits.term * size + hits.row) << 16 | np.minimum(hits.times, _MOST_TIMES))
    firsts = np.flatnonzero(np.diff(numbers >> 16, prepend=-1))
    times = np.add.reduceat(numbers & _MOST_TIMES, firsts)
    term, row = np.divmod(numbers[firsts] >> 16, size)
    return Postings(
        terms=terms,
        offsets=offsets_of(np.bincount(term, minlength=len(terms))).astype(np.int32),
        rows=row.astype(np.int32),
        times=np.minimum(times, _MOST_TIMES).astype(np.uint16),
        lengths=np.bincount(row, times, size).astype(np.int32),
    )
