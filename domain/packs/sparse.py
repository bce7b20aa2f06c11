"""A value for every node, where nearly all are 0. It costs no more in a large corpus."""

from dataclasses import dataclass

import numpy as np

from domain.packs import exact
from domain.packs.corpus import Floats, Ints


@dataclass(frozen=True)
class Sparse:
    nodes: Ints
    """In order, and each once."""
    values: Floats

    def __getitem__(self, nodes: Ints) -> Floats:
        if not len(self.nodes):
            return np.zeros(len(nodes))
        at = self.nodes.searchsorted(nodes)
        is_held = self.nodes.take(at, mode="clip") == nodes
        return np.where(is_held, self.values.take(at, mode="clip"), 0)

    def __add__(self, other: "Sparse") -> "Sparse":
        nodes = exact.distinct(np.concatenate([self.nodes, other.nodes]))
        return Sparse(nodes, self[nodes] + other[nodes])

    def best(self, count: int) -> "Sparse":
        """Only the greatest values above 0."""
        at = np.sort(exact.best(self.values, np.flatnonzero(self.values > 0), count))
        return Sparse(self.nodes[at], self.values[at])


def total(nodes: Ints, values: Floats) -> Sparse:
    distinct, at = np.unique(nodes, return_inverse=True)
    return Sparse(distinct, exact.total(at, values, len(distinct)))


def greatest(nodes: Ints, values: Floats) -> Sparse:
    distinct, at = np.unique(nodes, return_inverse=True)
    return Sparse(distinct, exact.greatest(at, values, len(distinct)))


def of(values: dict[int, float]) -> Sparse:
    return greatest(np.fromiter(values, int), np.fromiter(values.values(), float))
