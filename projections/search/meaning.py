"""Similarity by meaning, from static word vectors. All sums are of whole numbers."""

from collections.abc import Sequence
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from domain.packs.corpus import Floats
from projections.core.arrays import offsets_of

Vectors = NDArray[np.int8]

DIMENSIONS = 256
_BATCH = 2048


class WordVectors(Protocol):
    def __call__(self, words: Sequence[str]) -> NDArray[np.int32]:
        """One row for each word."""


def embed(word_vectors: WordVectors, texts: Sequence[tuple[str, ...]]) -> Vectors:
    """Each text's direction: the sum of its words, scaled to fill a byte."""
    distinct = {text: row for row, text in enumerate(sorted(set(texts) | {()}, key=len))}
    numbers = {word: row for row, word in enumerate(dict.fromkeys(chain.from_iterable(distinct)))}
    table = word_vectors(list(numbers))
    words = np.array([numbers[word] for text in distinct for word in text], int)
    offsets = offsets_of([len(text) for text in distinct])
    vectors = np.zeros((len(distinct), DIMENSIONS), np.int8)
    for first in range(1, len(distinct), _BATCH):
        starts, stops = offsets[:-1][first : first + _BATCH], offsets[first + 1 :][:_BATCH]
        sums = np.zeros((len(starts), DIMENSIONS), np.int32)
        for place in range(int((stops - starts).max())):
            longer = int(np.searchsorted(stops - starts, place, side="right"))
            sums[longer:] += table[words[starts[longer:] + place]]
        scale = 127 / np.maximum(np.abs(sums).max(axis=1, keepdims=True), 1)
        vectors[first : first + _BATCH] = np.rint(sums * scale)
    return vectors[[distinct[text] for text in texts]]


def cosines(vectors: Vectors, query: Vectors) -> Floats:
    # The largest possible sum is below 2**24, so float32 holds it exactly. `@` would wake BLAS's
    # threads, which then spin for longer than the whole pack takes.
    rows, other = vectors.astype(np.float32), query.astype(np.float32)
    squares = np.einsum("ij,ij->i", rows, rows).astype(float) * float(np.square(other).sum())
    return np.asarray(np.einsum("ij,j->i", rows, other) / np.maximum(np.sqrt(squares), 1))
