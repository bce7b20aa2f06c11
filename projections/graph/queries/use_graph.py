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
    """Each arc holds its edge's index in `edges` and `costs`."""

    to_used: "PyDiGraph[str, int]"
    to_users: "PyDiGraph[str, int]"
    """The same arcs, turned round. `PyDiGraph.reverse` is quadratic in a node's degree."""
    numbers: dict[str, int]
    edges: Sequence[MapEdge]
    costs: bytes

    @classmethod
    def of(cls, keys: Iterable[str], edges: Sequence[MapEdge]) -> "UseGraph":
        """A `contains` edge is no use, except that a class handles requests through its methods."""
        handlers = {edge.source for edge in edges if edge.relation == _HANDLES and edge.certain}
        uses = [edge for edge in edges if edge.relation != CONTAINS or edge.source in handlers]
        empty = cls(
            to_used=empty_digraph(), to_users=empty_digraph(), numbers={}, edges=[], costs=b""
        )
        return empty.extended(keys, uses)

    def extended(self, keys: Iterable[str], uses: Sequence[MapEdge]) -> "UseGraph":
        """A copy with these nodes and edges too."""
        new = [key for key in keys if key not in self.numbers]
        numbers = self.numbers | {key: number for number, key in enumerate(new, len(self.numbers))}
        arcs = [
            (numbers[user], numbers[used], index)
            for index, (user, used) in enumerate(map(_user_and_used, uses), len(self.edges))
        ]
        return UseGraph(
            to_used=_copy_with(self.to_used, new, arcs),
            to_users=_copy_with(self.to_users, new, ((b, a, index) for a, b, index in arcs)),
            numbers=numbers,
            edges=[*self.edges, *uses],
            costs=self.costs + bytes(1 if edge.certain else POSSIBLE_COST for edge in uses),
        )

    def steps(self, key: str, direction: Direction) -> Iterator[Step]:
        """To users first, and in the order of the edges, which rustworkx does not keep."""
        for way, arcs in ((Direction.TO_USERS, self.to_users), (Direction.TO_USED, self.to_used)):
            if way in direction:
                leaving = arcs.out_edges(self.numbers[key])
                for index, other in sorted((index, other) for _, other, index in leaving):
                    yield Step(arcs[other], self.edges[index], self.costs[index])

    def costs_from(self, starts: Collection[str], direction: Direction) -> dict[str, int]:
        """The cost of the cheapest path to each node that can be reached from any of the starts."""
        import rustworkx

        # Dijkstra's algorithm takes one source, so a copy gets a node that leads to every start.
        arcs = self.to_users if direction == Direction.TO_USERS else self.to_used
        search = arcs.to_undirected() if direction == Direction.EITHER else arcs.copy()
        source, free = search.add_node(""), len(self.costs)
        search.add_edges_from((source, self.numbers[start], free) for start in starts)
        cost_of = (self.costs + b"\0").__getitem__
        lengths = rustworkx.dijkstra_shortest_path_lengths(search, source, cost_of)
        return {arcs[number]: int(length) for number, length in lengths.items()}


def empty_digraph() -> "PyDiGraph[str, int]":
    import rustworkx  # late, since every command would pay for the import and few need it

    return rustworkx.PyDiGraph()


def _copy_with(
    graph: "PyDiGraph[str, int]", keys: Sequence[str], arcs: Iterable[tuple[int, int, int]]
) -> "PyDiGraph[str, int]":
    copy = graph.copy()
    copy.add_nodes_from(keys)
    copy.add_edges_from(arcs)
    return copy


def _user_and_used(edge: MapEdge) -> tuple[str, str]:
    """A `handles` edge points the other way: it is the endpoint that uses its handler."""
    return (edge.target, edge.source) if edge.relation == _HANDLES else (edge.source, edge.target)
