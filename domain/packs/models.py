"""The numbers that are fitted to past fixes. They are whole, so that every machine agrees."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

ONE = 256
"""A network's features and weights are rounded to multiples of one part in this."""
THOUSAND = 1000
BIAS = "bias"

Features = Mapping[str, NDArray[Any]]
"""Columns of the same length, whose values lie roughly between 0 and 1."""


class Network(Struct, frozen=True):
    """One hidden layer of rectified units."""

    hidden: dict[str, tuple[int, ...]]
    """For each feature, and for the bias, its weight in each unit."""
    output: tuple[int, ...]

    def __call__(self, features: Features) -> NDArray[np.float64]:
        names = [name for name in self.hidden if name != BIAS]
        values = np.array([features[name] for name in names], float)
        np.rint(np.multiply(values, ONE, out=values), out=values)
        weights = np.array([self.hidden[name] for name in names], float)
        # Floats hold these sums exactly. `@` would wake BLAS's threads, which then spin.
        units = np.einsum("fu,fr->ur", weights, values) + ONE * np.array(self.hidden[BIAS])[:, None]
        output = np.einsum("u,ur->r", np.array(self.output, float), units.clip(0))
        return np.asarray(output / ONE**3)


class Models(Struct, frozen=True):
    """Outside the network, every number is in thousandths."""

    weights: dict[str, tuple[int, int]]
    """For each fitted signal, its weight in a request for a change and in a question."""
    related: dict[str, int]
    """The log odds that a task is about the corpus, for each piece of evidence."""
    first: dict[str, int]
    """The log odds that, if it is, the best file is a right one."""
    spans: Network
    """The logarithm, but for a constant, of a span's share of its file's changed lines."""
    common: dict[str, int]
    """What each of the terms that reports use about any project is worth."""
