"""What depends on what at one level of a map: the cycles among those nodes, and the hubs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from domain.packs.corpus import Relation
from domain.text.paths import Purpose, purpose_of
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph
from projections.graph.queries.overview import Level, folding
from projections.graph.queries.use_graph import empty_digraph

if TYPE_CHECKING:
    from rustworkx import PyDiGraph

CYCLE_SEARCHES = 100
"""From how many of a group's members a cycle is searched for. From all, it would be quadratic."""

_DEPENDS_ON, _TESTS = Relation.DEPENDS_ON.label, Relation.TESTS.label


class Hub(Struct, frozen=True):
    node: MapNode
    dependents: int
    """How many nodes of its level depend on it directly."""
    all_dependents: int
    """How many depend on it directly or through others."""
    dependencies: int
    """How many it depends on directly."""


class Dependency(NamedTuple):
    source: str
    target: str
    edges: list[MapEdge]
    """The edges of the map that make it: the certain ones first, then imports, then by line."""


def counted_edges(
    graph: KeyedGraph, within: Collection[str] | None, *, possible: bool, tests: bool
) -> Iterator[MapEdge]:
    """The edges that count as dependencies. With `within`, only those among these nodes."""
    relations = (_DEPENDS_ON, _TESTS) if tests else (_DEPENDS_ON,)
    test_files = set() if tests else {key for key in graph.files if purpose_of(key) == Purpose.TEST}

    def counts(node: MapNode) -> bool:
        is_test = node.kind == "test" or node.path in test_files
        return (tests or not is_test) and (within is None or node.key in within)

    keys = {key for key, node in graph.nodes.items() if counts(node)}
    for edge in graph.edges:
        is_dependency = edge.relation in relations and (edge.certain or possible)
        if is_dependency and edge.source in keys and edge.target in keys:
            yield edge


class Dependencies:
    """Edges folded to a level. Nodes are numbered in the order of their keys, to break ties."""

    def __init__(self, graph: KeyedGraph, level: Level, edges: Iterable[MapEdge]) -> None:
        self._nodes = nodes = graph.nodes
        self._edges: dict[tuple[str, str], list[MapEdge]] = defaultdict(list)
        folded = folding(graph, level)
        # Outside every symbol, it is the file itself that uses one.
        source_kinds = ("symbol", "test", "file") if level == Level.SYMBOL else (level,)
        for edge in edges:
            source, target = folded(edge.source), folded(edge.target)
            if source is None or target is None or source == target:
                continue
            if nodes[source].kind in source_kinds and nodes[target].kind == level:
                self._edges[source, target].append(edge)
        self._keys = sorted({key for pair in self._edges for key in pair})
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        self._arcs = self._digraph(self._edges)

    def most_depended_on(self) -> list[str]:
        """Every node that has a dependent, those with the most first."""
        counts = ((-self._arcs.in_degree(number), key) for key, number in self._numbers.items())
        return [key for count, key in sorted(counts) if count]

    def hub(self, key: str) -> Hub:
        import rustworkx

        number = self._numbers[key]
        return Hub(
            node=self._nodes[key],
            dependents=self._arcs.in_degree(number),
            all_dependents=len(rustworkx.ancestors(self._arcs, number)),
            dependencies=self._arcs.out_degree(number),
        )

    def cycles(self) -> list[tuple[list[str], list[Dependency]]]:
        """Each group whose members all depend on one another, with a shortest cycle in it.

        The largest group comes first, and in each the members with the most edges inside it.
        """
        import rustworkx

        groups = [one for one in rustworkx.strongly_connected_components(self._arcs) if one[1:]]
        group_of = {self._keys[member]: group for group in groups for member in group}
        inner = self._digraph(
            (source, target)
            for source, target in self._edges
            if source in group_of and group_of[source] is group_of.get(target)
        )
        groups.sort(key=lambda group: (-len(group), min(group)))
        found = []
        for group in groups:
            group.sort(key=lambda one: (-inner.in_degree(one) - inner.out_degree(one), one))
            cycle = (self._keys[member] for member in _shortest_cycle(inner, group))
            steps = [self._dependency(source, target) for source, target in pairwise(cycle)]
            found.append(([self._keys[member] for member in group], steps))
        return found

    def _dependency(self, source: str, target: str) -> Dependency:
        def rank(edge: MapEdge) -> tuple[object, ...]:
            is_import = self._nodes[edge.target].kind == "file"
            return not edge.certain, not is_import, edge.path, edge.line, edge.identity

        return Dependency(source, target, sorted(self._edges[source, target], key=rank))

    def _digraph(self, pairs: Iterable[tuple[str, str]]) -> "PyDiGraph[str, int]":
        arcs, numbers = empty_digraph(), self._numbers
        arcs.add_nodes_from(self._keys)
        arcs.add_edges_from((numbers[source], numbers[target], 0) for source, target in pairs)
        return arcs


def _shortest_cycle(arcs: "PyDiGraph[str, int]", group: Sequence[int]) -> list[int]:
    """Its nodes in order, with the first again at the end."""
    for member in group:
        if mutual := set(arcs.successor_indices(member)) & set(arcs.predecessor_indices(member)):
            return [member, min(mutual), member]
    # Unless the group is a single ring, every cycle has a member with a second way in.
    starts = [member for member in group if arcs.in_degree(member) > 1] or group[:1]
    return min((_shortest_through(arcs, start) for start in starts[:CYCLE_SEARCHES]), key=len)


def _shortest_through(arcs: "PyDiGraph[str, int]", start: int) -> list[int]:
    import rustworkx

    layers, last_steps = rustworkx.bfs_layers(arcs, [start]), set(arcs.predecessor_indices(start))
    length = next(depth for depth, layer in enumerate(layers, 1) if last_steps.intersection(layer))
    backwards = [start]
    for layer in reversed(layers[:length]):
        backwards.append(min(set(layer).intersection(arcs.predecessor_indices(backwards[-1]))))
    return backwards[::-1]
