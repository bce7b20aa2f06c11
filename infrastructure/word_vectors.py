"""The static token vectors that ship in the `wordllama` wheel.

That package is never imported: it is slow to load and fails with newer tokenizers. Only its two
data files are read.
"""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain.errors import Unavailable
from projections.core.arrays import offsets_of
from projections.search.meaning import DIMENSIONS

_SCALE = 256
"""Weights become whole numbers, so that their sums are the same on every machine."""


def word_vectors(words: Sequence[str]) -> NDArray[np.int32]:
    """Each word's vector: the sum of its tokens'."""
    if (loading := start_loading()).exception():
        start_loading.cache_clear()  # the cause may pass, as a want of descriptors does
    tokenizer = loading.result()
    ids = [tokenizer.encode(word, add_special_tokens=False).ids for word in words]
    offsets = offsets_of([len(one) for one in ids])
    tokens, token_at = np.unique(np.fromiter(chain.from_iterable(ids), int), return_inverse=True)
    table = np.rint(_weights()[tokens].astype(np.float32) * _SCALE).astype(np.int32)
    vectors = np.zeros((len(words), DIMENSIONS), np.int32)
    for place in range(max(map(len, ids), default=0)):
        longer = np.flatnonzero(np.diff(offsets) > place)
        vectors[longer] += table[token_at[offsets[longer] + place]]
    return vectors


@cache
def start_loading() -> Future[Any]:
    """The tokenizer takes a sixth of a new process's time, and can load on another processor."""
    loader = ThreadPoolExecutor(1)
    try:
        return loader.submit(_tokenizer)
    finally:
        loader.shutdown(wait=False)


def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(_data("tokenizers/l2_supercat_tokenizer_config.json")))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


@cache
def _weights() -> NDArray[np.float16]:
    """A safetensors file: the size of its header, the header, and here a single tensor."""
    path = _data("weights/l2_supercat_256.safetensors")
    with path.open("rb") as file:
        header_bytes = int.from_bytes(file.read(8), "little")
    return np.memmap(path, "<f2", "r", 8 + header_bytes).reshape(-1, DIMENSIONS)


def _data(name: str) -> Path:
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise Unavailable("The wordllama package is missing. Install Satchel again.")
    return Path(spec.origin).parent / name
