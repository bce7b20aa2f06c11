"""Which node uses which, as a rustworkx graph. Requests share it, so it is never changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING, NamedTuple

from domain.packs.corpus import Relation
from projections.graph.queries.elements import CONTAINS, MapEdge

if TYPE_CHECKING:
    from rustworkx import PyDiGraph

POSSIBLE_COST = 3
"""In a path, where a certain edge costs 1."""

_HANDLES = Relation.HANDLES.label


class Direction(Flag):
    TO_USED = auto()
    TO_USERS = auto()
    EITHER = TO_USED | TO_USERS


class Step(NamedTuple):
    """An edge at a node."""

    other: str
    """The key at its other end."""
    edge: MapEdge
    cost: int


@dataclass(frozen=True)
class UseGraph:
    """Each arc leads from the user to the used, and holds its edge's index in `_edges`."""

    _arcs: "PyDiGraph[str, int]"
    _numbers: dict[str, int]
    _edges: Sequence[MapEdge]
    _costs: bytes

    @classmethod
    def of(cls, keys: Iterable[str], edges: Sequence[MapEdge]) -> "UseGraph":
        """A `contains` edge is no use, except that a class handles requests through its methods."""
        handlers = {edge.source for edge in edges if edge.relation == _HANDLES and edge.certain}
        uses = [edge for edge in edges if edge.relation != CONTAINS or edge.source in handlers]
        return cls(empty_digraph(), {}, [], b"").extended(keys, uses)

    def extended(self, keys: Iterable[str], uses: Sequence[MapEdge]) -> "UseGraph":
        """A copy with these nodes and edges too."""
        arcs, new = self._arcs.copy(), [key for key in keys if key not in self._numbers]
        numbers = self._numbers | dict(zip(new, arcs.add_nodes_from(new), strict=True))
        arcs.add_edges_from(
            (numbers[user], numbers[used], index)
            for index, (user, used) in enumerate(map(_user_and_used, uses), len(self._edges))
        )
        costs = bytes(1 if edge.certain else POSSIBLE_COST for edge in uses)
        return UseGraph(arcs, numbers, [*self._edges, *uses], self._costs + costs)

    def steps(self, key: str, direction: Direction) -> Iterator[Step]:
        """From users first, and in the order of the edges, which rustworkx does not keep."""
        arcs, number, found = self._arcs, self._numbers[key], []
        if Direction.TO_USERS in direction:
            found += sorted((index, user) for user, _, index in arcs.in_edges(number))
        if Direction.TO_USED in direction:
            found += sorted((index, used) for _, used, index in arcs.out_edges(number))
        return (Step(arcs[other], self._edges[index], self._costs[index]) for index, other in found)

    def costs_from(self, starts: Collection[str], direction: Direction) -> dict[str, int]:
        """The cost of the cheapest path to each node that can be reached from any of the starts."""
        import rustworkx

        # Dijkstra's algorithm takes one source, so a copy gets a node that leads to every start.
        arcs = self._arcs.copy()
        if direction == Direction.TO_USERS:
            arcs.reverse()
        search = arcs.to_undirected() if direction == Direction.EITHER else arcs
        source, free = search.add_node(""), len(self._costs)
        search.add_edges_from((source, self._numbers[start], free) for start in starts)
        cost_of = (self._costs + b"\0").__getitem__
        lengths = rustworkx.dijkstra_shortest_path_lengths(search, source, cost_of)
        return {arcs[number]: int(length) for number, length in lengths.items()}


def empty_digraph() -> "PyDiGraph[str, int]":
    import rustworkx  # late, since every command would pay for the import and few need it

    return rustworkx.PyDiGraph()


def _user_and_used(edge: MapEdge) -> tuple[str, str]:
    """A `handles` edge points the other way: it is the endpoint that uses its handler."""
    return (edge.target, edge.source) if edge.relation == _HANDLES else (edge.source, edge.target)
