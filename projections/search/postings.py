"""For each term, the rows that hold it and how often."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from domain.pack.corpus import Ints
from projections.arrays import hashed, join, offsets_of, spread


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
        owner, at = spread(self.offsets[found], self.offsets[found + 1])
        return Hits(term[owner], self.rows[at], self.times[at])


class PostingsBuilder:
    """Collects tokens, and analyses each distinct one only once."""

    def __init__(self, analyse: Callable[[str], Sequence[str]] = lambda token: (token,)) -> None:
        self._analyse = analyse
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._tokens = array("i")
        self._rows: list[int] = []
        self._ends: list[int] = []

    def add(self, row: int, tokens: Iterable[str]) -> None:
        self._tokens.extend(map(self._numbers.__getitem__, tokens))
        self._rows.append(row)
        self._ends.append(len(self._tokens))

    def build(self, size: int) -> Postings:
        """The postings of rows 0 to `size`."""
        analysed = [self._analyse(token) for token in self._numbers]
        terms, term_at = np.unique(hashed(chain.from_iterable(analysed)), return_inverse=True)
        offsets = offsets_of([len(found) for found in analysed])

        rows = np.repeat(np.array(self._rows, np.int64), np.diff([0, *self._ends]))
        pairs, times = np.unique(
            np.asarray(self._tokens, np.int64) * size + rows, return_counts=True
        )
        token, row = np.divmod(pairs, size)
        owner, at = spread(offsets[token], offsets[token + 1])
        pairs, pair_at = np.unique(term_at[at] * size + row[owner], return_inverse=True)
        times = np.bincount(pair_at, times[owner])

        term, row = np.divmod(pairs, size)
        return Postings(
            terms=terms,
            offsets=offsets_of(np.bincount(term, minlength=len(terms))).astype(np.int32),
            rows=row.astype(np.int32),
            times=np.minimum(times, 2**16 - 1).astype(np.uint16),
            lengths=np.bincount(row, times, size).astype(np.int32),
        )
