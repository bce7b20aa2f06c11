"""Following edges: the path between two parts of a map, and how far a change carries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from domain.packs.corpus import Relation
from projections.graph.queries.keyed_graph import CONTAINS, KeyedGraph, MapEdge, MapNode

POSSIBLE_COST = 3
"""In a path, where a certain edge costs 1."""

_HANDLES, _DEPENDS_ON = Relation.HANDLES.label, Relation.DEPENDS_ON.label


class Affected(Struct, frozen=True):
    node: MapNode
    distance: int
    """How many edges lie between it and the change."""
    certain: bool
    """Whether certain edges alone lead there."""


class _Step(NamedTuple):
    start: str
    end: str
    cost: int
    edge: MapEdge

    def backwards(self) -> "_Step":
        return _Step(self.end, self.start, self.cost, self.edge)


def path(graph: KeyedGraph, starts: Collection[str], ends: Collection[str]) -> list[MapEdge] | None:
    """The cheapest way in which one uses the other or, failing that, any chain that joins them."""
    using = [_use(edge, 1 if edge.certain else POSSIBLE_COST) for edge in _uses(graph)]
    used_by = [step.backwards() for step in using]
    for steps in (using, used_by, using + used_by):
        costs = _costs(steps, starts)
        if reached := [(costs[end], end) for end in ends if end in costs]:
            return _traced(steps, costs, min(reached)[1])
    return None


def impact(graph: KeyedGraph, changed: Collection[str], depth: int) -> list[Affected]:
    """What uses the changed nodes, and what uses that, nearest first."""
    steps = list(_consequences(graph, changed))
    costs = _costs(steps, changed)
    sure = _costs([step for step in steps if step.edge.certain], changed)
    found = [
        Affected(graph.nodes[key], sure[key], True)
        if sure.get(key, depth + 1) <= depth
        else Affected(graph.nodes[key], distance, False)
        for key, distance in costs.items()
        if distance <= depth
    ]
    return sorted(found, key=lambda one: (not one.certain, one.distance, one.node.key))


def by_file(graph: KeyedGraph, affected: Iterable[Affected]) -> list[Affected]:
    """Each file, as affected as the first of these that is in it."""
    files: dict[str, Affected] = {}
    for one in affected:
        if one.node.kind in ("file", "symbol", "test") and (path := one.node.path):
            files.setdefault(path, Affected(graph.nodes[path], one.distance, one.certain))
    return list(files.values())


def _uses(graph: KeyedGraph) -> Iterator[MapEdge]:
    """To contain is not to use, except that a class handles requests through its methods."""
    handlers = {edge.source for edge in graph.edges if edge.relation == _HANDLES and edge.certain}
    return (edge for edge in graph.edges if edge.relation != CONTAINS or edge.source in handlers)


def _use(edge: MapEdge, cost: int) -> _Step:
    """From the user to the used. It is the endpoint that uses its handler."""
    step = _Step(edge.source, edge.target, cost, edge)
    return step.backwards() if edge.relation == _HANDLES else step


def _consequences(graph: KeyedGraph, changed: Collection[str]) -> Iterator[_Step]:
    for edge in _uses(graph):
        kind = graph.nodes[edge.target].kind
        if kind == "data-entity" and edge.relation == _DEPENDS_ON:
            yield _use(edge, 1)  # the code that declares a table changes it
        # Imports reach most of a repository in a few steps, so only symbols carry a change on.
        elif kind != "file" or edge.target in changed:
            yield _use(edge, 1).backwards()


def _costs(steps: Iterable[_Step], starts: Collection[str]) -> dict[str, int]:
    """What it costs to reach each node from the nearest start."""
    import rustworkx  # late, since a pack has no use for it

    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    rows = [(0, numbers[start], 0) for start in starts]
    rows += [(numbers[step.start], numbers[step.end], step.cost) for step in steps]
    graph: rustworkx.PyDiGraph[None, int] = rustworkx.PyDiGraph()
    graph.add_node(None)
    graph.extend_from_weighted_edge_list(rows)
    keys = ["", *numbers]
    lengths = rustworkx.digraph_dijkstra_shortest_path_lengths(graph, 0, float)
    return {keys[number]: int(length) for number, length in lengths.items()}


def _traced(steps: Sequence[_Step], costs: dict[str, int], end: str) -> list[MapEdge]:
    """Of equally cheap paths the same one in every process, which rustworkx does not promise."""
    last_steps = {
        step.end: step
        for step in reversed(steps)
        if step.start in costs and costs[step.start] + step.cost == costs[step.end]
    }
    edges = []
    while costs[end]:
        end, _, _, edge = last_steps[end]
        edges.append(edge)
    return edges[::-1]
