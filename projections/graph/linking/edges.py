"""The edges of one map version, in an order that depends on its content alone."""

from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Bools, Ints, Nodes, Relation, Shape, Steps
from domain.packs.exact import spread
from domain.text.paths import Purpose
from projections.core.arrays import offsets_of
from projections.graph.linking.declarations import MOST_NAMESAKES
from projections.graph.linking.links import Links

_MOST = 2**31 - 1


class Edges(NamedTuple):
    source: Ints
    target: Ints
    relation: Ints
    certain: Bools
    line: Ints
    shown_in: Ints
    """The node of the file that `line` is in. For an edge without a line, its source."""
    offsets: Ints
    """Where each node's entries start in `incident`."""
    incident: Ints

    def steps(self, nodes: Ints) -> Steps:
        origin, at = spread(self.offsets[nodes], self.offsets[nodes + 1])
        edge = self.incident[at]
        outgoing = self.source[edge] == nodes[origin]
        other = np.where(outgoing, self.target[edge], self.source[edge])
        return Steps(
            origin=origin,
            node=other,
            edge=edge,
            relation=self.relation[edge],
            certain=self.certain[edge],
            outgoing=outgoing,
        )


def connect(links: Links, component_edges: Ints, nodes: Nodes, file_nodes: Ints) -> Edges:
    """One edge of a kind for each pair of nodes, citing the first line that shows it.

    A row of `component_edges` holds the first six columns of `Edges`.
    """
    file, part, line, target_file, target_part, is_sure = links.resolved.T
    resolved = (file_nodes[file] + 1 + part, file_nodes[target_file] + 1 + target_part, line)
    guessed = _by_name(links, nodes, file_nodes)
    source, target, line = map(np.concatenate, zip(resolved, guessed, strict=True))
    in_test = (nodes.purpose == Purpose.TEST) | (nodes.shape == Shape.TEST)
    relation = np.where(in_test[source] & ~in_test[target], Relation.TESTS, Relation.DEPENDS_ON)
    is_sure = np.pad(is_sure, (0, len(line) - len(is_sure)))
    linked = source, target, relation, is_sure, line, nodes.file[source]

    columns = (np.concatenate(pair) for pair in zip(linked, component_edges.T, strict=True))
    source, target, relation, is_certain, line, shown_in = columns
    # Each edge is two numbers: which it is, and how well it is shown. The least of those is kept.
    identity = (source * len(nodes.shape) + target) * len(Relation) + relation
    evidence = np.where(is_certain, 0, 1 << 62) | shown_in << 31 | line
    at = np.flatnonzero((source != target) & (nodes.parent[source] != target))
    at = at[np.argsort(identity[at])]
    firsts = np.flatnonzero(np.diff(identity[at], prepend=-1))
    evidence, at = np.minimum.reduceat(evidence[at], firsts), at[firsts]
    is_certain, shown_in, line = evidence < 1 << 62, evidence >> 31 & _MOST, evidence & _MOST
    source, target, relation = source[at], target[at], relation[at]
    edges = indexed(source, target, relation, is_certain, line, len(nodes.shape))
    return edges._replace(shown_in=shown_in.astype(np.int32))


def indexed(
    source: Ints, target: Ints, relation: Ints, certain: Bools, line: Ints, nodes: int
) -> Edges:
    """These edges, arranged so that those at any node are found at once."""
    ends = np.concatenate([source, target])
    numbered = ends.astype(np.int64) << 32 | np.arange(len(ends))  # quicker to sort than to order
    return Edges(
        source=source.astype(np.int32),
        target=target.astype(np.int32),
        relation=relation.astype(np.int8),
        certain=certain,
        line=line.astype(np.int32),
        shown_in=source.astype(np.int32),
        offsets=offsets_of(np.bincount(ends, minlength=nodes)),
        incident=((np.sort(numbered) & _MOST) % max(len(source), 1)).astype(np.int32),
    )


def _by_name(links: Links, nodes: Nodes, file_nodes: Ints) -> tuple[Ints, Ints, Ints]:
    offered = links.offered[nodes.purpose[file_nodes[links.offered[:, 0]]] == Purpose.SOURCE]
    offered = offered[np.argsort(offered[:, 3])]
    names, starts, namesakes = np.unique(offered[:, 3], return_index=True, return_counts=True)
    at = names.searchsorted(wanted := np.ascontiguousarray(links.guessed[:, 3]))
    starts, namesakes = np.append(starts, 0)[at], np.append(namesakes, 0)[at]
    is_linked = (np.append(names, 0)[at] == wanted) & (namesakes <= MOST_NAMESAKES)
    guess, offer = spread(starts, starts + namesakes * is_linked)
    file, part, line, _ = links.guessed[guess].T
    target_file, target_part, *_ = offered[offer].T
    return file_nodes[file] + 1 + part, file_nodes[target_file] + 1 + target_part, line
