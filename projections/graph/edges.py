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


def connect(links: Links, nodes: Nodes, file_nodes: Ints) -> Edges:
    """One edge for each pair of nodes that is linked, citing the first line that shows it."""
    file, part, line, target_file, target_part = links.resolved.T
    certain = (file_nodes[file] + 1 + part, file_nodes[target_file] + 1 + target_part, line)
    possible = _by_name(links, nodes, file_nodes)
    source, target, line = map(np.concatenate, zip(certain, possible, strict=True))
    is_certain = np.arange(len(source)) < len(certain[0])

    pair = source * len(nodes.shape) + target
    order = np.lexsort((line, ~is_certain, pair))
    order = order[np.diff(pair[order], prepend=-1) != 0]
    order = order[(source[order] != target[order]) & (nodes.parent[source[order]] != target[order])]
    source, target = source[order], target[order]

    in_test = (nodes.purpose == Purpose.TEST) | (nodes.shape == Shape.TEST)
    relation = np.where(in_test[source] & ~in_test[target], Relation.TESTS, Relation.DEPENDS_ON)
    return indexed(source, target, relation, is_certain[order], line[order], len(nodes.shape))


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


def _by_name(links: Links, nodes: Nodes, file_nodes: Ints) -> tuple[Ints, Ints, Ints]:
    offered = links.offered[nodes.purpose[file_nodes[links.offered[:, 0]]] == Purpose.SOURCE]
    _, name, namesakes = np.unique(offered[:, 3], return_inverse=True, return_counts=True)
    offered = offered[namesakes[name] <= MOST_NAMESAKES]
    guess, offer = locate(links.guessed[:, 3], offered[:, 3])
    file, part, line, _ = links.guessed[guess].T
    target_file, target_part, *_ = offered[offer].T
    return file_nodes[file] + 1 + part, file_nodes[target_file] + 1 + target_part, line
