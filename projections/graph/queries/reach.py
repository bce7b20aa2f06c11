"""Following edges: the path between two parts of a map, and what a change could affect."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from domain.packs.corpus import Relation
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph
from projections.graph.queries.use_graph import Direction, Step, UseGraph

_DEPENDS_ON = Relation.DEPENDS_ON.label
_SEARCHES = (
    (Direction.TO_USED, Direction.TO_USERS),
    (Direction.TO_USERS, Direction.TO_USED),
    (Direction.EITHER, Direction.EITHER),
)
"""The directions in which a path is looked for, in turn, each with the way back."""


class Affected(Struct, frozen=True):
    node: MapNode
    distance: int
    """How many edges lie between it and the change."""
    certain: bool
    """Whether certain edges alone lead there."""


def path(graph: KeyedGraph, starts: Collection[str], ends: Collection[str]) -> list[MapEdge] | None:
    """The cheapest way in which one uses the other or, failing that, any chain that joins them."""
    for forward, back in _SEARCHES:
        costs = graph.uses.costs_from(starts, forward)
        if reached := [(costs[end], end) for end in ends if end in costs]:
            return _traced(graph.uses, costs, min(reached)[1], back)
    return None


def impact(graph: KeyedGraph, changed: Collection[str], depth: int) -> list[Affected]:
    """What uses the changed nodes, and what uses that, nearest first."""
    certain = _distances(graph, changed, depth, only_certain=True)
    found = [
        Affected(graph.nodes[key], certain.get(key, distance), key in certain)
        for key, distance in _distances(graph, changed, depth, only_certain=False).items()
    ]
    return sorted(found, key=lambda one: (not one.certain, one.distance, one.node.key))


def by_file(graph: KeyedGraph, affected: Iterable[Affected]) -> list[Affected]:
    """Each file, with the distance and certainty of the first of these that is in it."""
    files: dict[str, Affected] = {}
    for one in affected:
        if one.node.kind in ("file", "symbol", "test") and (path := one.node.path):
            files.setdefault(path, Affected(graph.nodes[path], one.distance, one.certain))
    return list(files.values())


def _traced(uses: UseGraph, costs: dict[str, int], end: str, back: Direction) -> list[MapEdge]:
    """Walk back from the end. Of equally cheap steps, the first is taken in every process."""
    edges = []
    while cost := costs[end]:
        steps = uses.steps(end, back)
        end, edge, _ = next(one for one in steps if costs.get(one.other) == cost - one.cost)
        edges.append(edge)
    return edges[::-1]


def _distances(
    graph: KeyedGraph, changed: Collection[str], depth: int, *, only_certain: bool
) -> dict[str, int]:
    """A breadth-first search, which costs only as much as the change reaches."""
    distances, frontier = dict.fromkeys(changed, 0), set(changed)
    for distance in range(1, depth + 1):
        frontier = {
            step.other
            for key in frontier
            for step in _consequences(graph, key, changed)
            if step.other not in distances and (step.edge.certain or not only_certain)
        }
        distances |= dict.fromkeys(frontier, distance)
    return distances


def _consequences(graph: KeyedGraph, key: str, changed: Collection[str]) -> Iterator[Step]:
    """The steps to whatever a change to one node affects directly."""
    for step in graph.uses.steps(key, Direction.TO_USED):
        if _declares_table(graph, step.edge):
            yield step
    for step in graph.uses.steps(key, Direction.TO_USERS):
        # Imports reach most of a repository in a few steps, so only symbols carry a change on.
        target = graph.nodes[step.edge.target]
        if not _declares_table(graph, step.edge) and (
            target.kind != "file" or target.key in changed
        ):
            yield step


def _declares_table(graph: KeyedGraph, edge: MapEdge) -> bool:
    """A change crosses such an edge the other way: from the code to its table."""
    return edge.relation == _DEPENDS_ON and graph.nodes[edge.target].kind == "data-entity"
