"""BM25 over exactly the rows that the caller passes in."""

import math

import numpy as np

from domain.packs.corpus import Floats, Ints
from domain.packs.exact import total
from projections.search.postings import Hits

K1 = 1.2
WHOLE_FILE_K1 = 2.0
"""In a text as long as a file, one more use of a word still says something."""
B = 0.75


def rarity(hits: Hits, terms: int, lengths: Ints) -> Floats:
    """Each term's inverse document frequency."""
    rows = int(np.count_nonzero(lengths))
    holders = np.bincount(hits.term, minlength=terms).tolist()
    # numpy's logarithm differs in its last digit from one processor to another.
    return np.array([math.log(1 + (rows - held + 0.5) / (held + 0.5)) for held in holders])


def bm25(hits: Hits, weights: Floats, lengths: Ints, k1: float = K1) -> Floats:
    if not len(hits.row):
        return np.zeros(len(lengths))
    mean_length = int(lengths.sum()) / np.count_nonzero(lengths)
    worth = weights * rarity(hits, len(weights), lengths) * (k1 + 1)
    damping = k1 * (1 - B) + lengths.take(hits.row) * (k1 * B / mean_length)
    return total(
        hits.row, worth.take(hits.term) * hits.times / (hits.times + damping), len(lengths)
    )
