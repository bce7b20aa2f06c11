"""The edges of one map version, in an order that depends on its content alone."""

from typing import NamedTuple

import numpy as np

from domain.pack.corpus import Bools, Ints, Nodes, Relation, Shape, Steps
from domain.paths import Purpose
from projections.arrays import locate, offsets_of, spread
from projections.graph.links import Links

MOST_NAMESAKES = 3
"""A call to a method that has more namesakes than this says nothing about any of them."""


class Edges(NamedTuple):
    source: Ints
    target: Ints
    relation: Ints
    certain: Bools
    line: Ints
    offsets: Ints
    """Where each node's entries start in `incident`."""
    incident: Ints

    def steps(self, nodes: Ints) -> Steps:
        origin, at = spread(self.offsets[nodes], self.offsets[nodes + 1])
        edge = self.incident[at]
        outgoing = self.source[edge] == nodes[origin]
        other = np.where(outgoing, self.target[edge], self.source[edge])
        return Steps(origin, other, edge, self.relation[edge], self.certain[edge], outgoing)


def connect(links: Links, nodes: Nodes, names: Ints, file_nodes: Ints) -> Edges:
    """One edge for each pair of nodes that is linked, citing the first line that shows it."""
    file, part, line, target_file, target_part = links.resolved.T
    certain = (file_nodes[file] + 1 + part, file_nodes[target_file] + 1 + target_part, line)
    possible = _by_name(links.guessed, nodes, names, file_nodes)
    source, target, line = map(np.concatenate, zip(certain, possible, strict=True))
    is_certain = np.arange(len(source)) < len(certain[0])

    pair = source * len(names) + target
    order = np.lexsort((line, ~is_certain, pair))
    order = order[np.diff(pair[order], prepend=-1) != 0]
    order = order[(source[order] != target[order]) & (nodes.parent[source[order]] != target[order])]
    source, target = source[order], target[order]

    in_test = (nodes.purpose == Purpose.TEST) | (nodes.shape == Shape.TEST)
    relation = np.where(in_test[source] & ~in_test[target], Relation.TESTS, Relation.DEPENDS_ON)
    return indexed(source, target, relation, is_certain[order], line[order], len(names))


def indexed(
    source: Ints, target: Ints, relation: Ints, certain: Bools, line: Ints, nodes: int
) -> Edges:
    """These edges, arranged so that those at any node are found at once."""
    ends = np.concatenate([source, target])
    return Edges(
        source=source.astype(np.int32),
        target=target.astype(np.int32),
        relation=relation.astype(np.int8),
        certain=certain,
        line=line.astype(np.int32),
        offsets=offsets_of(np.bincount(ends, minlength=nodes)),
        incident=(np.argsort(ends, kind="stable") % max(len(source), 1)).astype(np.int32),
    )


def _by_name(guessed: Ints, nodes: Nodes, names: Ints, file_nodes: Ints) -> tuple[Ints, Ints, Ints]:
    is_method = (nodes.shape == Shape.FUNCTION) & (nodes.shape[nodes.parent] != Shape.FILE)
    methods = np.flatnonzero(is_method & (nodes.purpose == Purpose.SOURCE))
    _, name, namesakes = np.unique(names[methods], return_inverse=True, return_counts=True)
    methods = methods[namesakes[name] <= MOST_NAMESAKES]
    guess, method = locate(guessed[:, 3], names[methods])
    file, part, line, _ = guessed[guess].T
    return file_nodes[file] + 1 + part, methods[method], line
