"""BM25 over exactly the rows that the caller passes in."""

import math
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Floats, Ints
from domain.packs.exact import total
from projections.search.postings import Hits

K1 = 1.2
WHOLE_FILE_K1 = 2.0
"""In a text as long as a file, one more use of a word still says something."""
B = 0.75


class Extent(NamedTuple):
    """How much text a field holds."""

    rows: int
    terms: int


def extent_of(lengths: Ints) -> Extent:
    return Extent(int(np.count_nonzero(lengths)), int(lengths.sum()))


def rarity(hits: Hits, terms: int, rows: int) -> Floats:
    """Each term's inverse document frequency."""
    holders = np.bincount(hits.term, minlength=terms).tolist()
    # numpy's logarithm differs in its last digit from one processor to another.
    return np.array([math.log(1 + (rows - held + 0.5) / (held + 0.5)) for held in holders])


def bm25(hits: Hits, weights: Floats, lengths: Ints, extent: Extent, k1: float = K1) -> Floats:
    if not len(hits.row):
        return np.zeros(len(lengths))
    worth = weights * rarity(hits, len(weights), extent.rows) * (k1 + 1)
    # In place, since a large corpus has millions of hits.
    damping = lengths.take(hits.row) * (k1 * B / (extent.terms / extent.rows))
    damping += k1 * (1 - B)
    damping += hits.times
    scores = worth.take(hits.term)
    scores *= hits.times
    scores /= damping
    return total(hits.row, scores, len(lengths))
