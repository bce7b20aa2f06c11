"""Similarity by meaning, from a vector for each term. All sums are of whole numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.packs.corpus import Floats, Ints

Vectors = NDArray[np.int8]

DIMENSIONS = 128
_UNKNOWN_SIZE = 24
_MIXERS = np.array([1, 0x9E3779B97F4A7C15], np.uint64)


class Topics(NamedTuple):
    """The hashed terms of what each of some rows is about, one row after another."""

    terms: Ints
    offsets: Ints


class WordTable(NamedTuple):
    terms: Ints
    """Hashed, and in order."""
    vectors: Vectors

    def of(self, terms: Ints) -> Vectors:
        """A term that the table lacks gets a direction from its hash, and resembles only itself."""
        row = np.minimum(self.terms.searchsorted(terms), len(self.terms) - 1)
        vectors = self.vectors[row]
        unknown = np.flatnonzero(self.terms[row] != terms)
        mixed = (terms[unknown, None].astype(np.uint64) * _MIXERS).astype("<u8")
        vectors[unknown] = (2 * np.unpackbits(mixed.view(np.uint8), axis=1) - 1) * _UNKNOWN_SIZE
        return vectors

    def cosines(self, query: Ints, topics: Topics) -> Floats:
        """Between the sum of the query's vectors, and that of each topic's."""
        distinct, at = np.unique(topics.terms, return_inverse=True)
        vectors, sizes = self.of(distinct), np.diff(topics.offsets)
        sums = np.zeros((len(sizes), DIMENSIONS), np.int16)
        longest_first = np.argsort(-sizes, kind="stable")
        starts = topics.offsets[longest_first]
        for place in range(sizes.max(initial=0)):
            longer = np.count_nonzero(sizes > place)
            sums[:longer] += vectors.take(at.take(starts[:longer] + place), axis=0)
        rows, asked = sums.astype(float), self.of(query).sum(axis=0).astype(float)
        # `@` would wake BLAS's threads, which then spin for longer than the whole pack takes.
        squares = np.einsum("ij,ij->i", rows, rows) * np.square(asked).sum()
        cosines = np.empty(len(sizes))
        cosines[longest_first] = np.einsum("ij,j->i", rows, asked) / np.maximum(np.sqrt(squares), 1)
        return cosines
