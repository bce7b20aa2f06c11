"""The edges of added nodes, which may join any two parts of a corpus or lead out of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from domain.packs.candidate import cite_edge, cite_node
from domain.packs.corpus import Address, Ints, Relation
from projections.graph.linking.edges import indexed


class AddedEdge(NamedTuple):
    source: Address
    relation: Relation
    target: Address

    @property
    def citations(self) -> set[str]:
        """How a pack may have cited it, whether it leads to a symbol, a file or another node."""
        source, (repository, key) = cite_node(*self.source), self.target
        ends = (key, f"{key}::", cite_node(repository, key))
        return {cite_edge(None, source, self.relation.label, end) for end in ends}


class AddedEdges:
    """An edge with a hidden end is not followed or counted in a degree, but only as withheld."""

    def __init__(
        self,
        added_edges: Sequence[AddedEdge],
        find: Callable[[Address], int | None],
        hidden: Callable[[Address], bool],
        nodes: int,
    ) -> None:
        whole = set()
        self._hidden_ends: list[tuple[int, Address]] = []
        for source, relation, target in added_edges:
            start, end = find(source), find(target)
            if start is not None and end is not None and start != end:
                whole.add((start, end, relation))
            for near, far in ((start, target), (end, source)):
                if near is not None and hidden(far):
                    self._hidden_ends.append((near, far))
        starts, ends, relations = np.array(sorted(whole), int).reshape(-1, 3).T
        certain, no_line = np.ones(len(whole), bool), np.zeros(len(whole), int)
        self.edges = indexed(starts, ends, relations, certain, no_line, nodes)

    def withheld(self, nodes: Ints) -> int:
        reached = set(nodes.tolist())
        return len({far for near, far in self._hidden_ends if near in reached})
