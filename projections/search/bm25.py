"""BM25 over exactly the rows that the caller passes in."""

import math

import numpy as np

from domain.packs.corpus import Floats, Ints
from domain.packs.exact import total
from projections.search.postings import Hits

K1 = 1.2
B = 0.75


def rarity(hits: Hits, terms: int, lengths: Ints) -> Floats:
    """Each term's inverse document frequency."""
    rows = int(np.count_nonzero(lengths))
    holders = np.bincount(hits.term, minlength=terms).tolist()
    # numpy's logarithm differs in its last digit from one processor to another.
    return np.array([math.log(1 + (rows - held + 0.5) / (held + 0.5)) for held in holders])


def bm25(hits: Hits, weights: Floats, lengths: Ints) -> Floats:
    if not len(hits.row):
        return np.zeros(len(lengths))
    mean_length = int(lengths.sum()) / np.count_nonzero(lengths)
    worth = weights * rarity(hits, len(weights), lengths) * (K1 + 1)
    damping = K1 * (1 - B) + lengths.take(hits.row) * (K1 * B / mean_length)
    return total(
        hits.row, worth.take(hits.term) * hits.times / (hits.times + damping), len(lengths)
    )
