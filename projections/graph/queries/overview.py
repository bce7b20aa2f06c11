"""A map at a coarser level: small nodes fold into those that hold them, with their edges."""

from collections.abc import Callable, Collection
from enum import StrEnum
from functools import cache

from msgspec.structs import replace

from projections.graph.queries.elements import CONTAINS, MapEdge
from projections.graph.queries.keyed_graph import KeyedGraph


class Level(StrEnum):
    SERVICE = "service"
    MODULE = "module"
    FILE = "file"
    SYMBOL = "symbol"


_FOLDED = {
    Level.SYMBOL: (),
    Level.FILE: ("symbol", "test"),
    Level.MODULE: ("symbol", "test", "file", "endpoint"),
    Level.SERVICE: ("symbol", "test", "file", "endpoint", "module"),
}


def folding(graph: KeyedGraph, level: Level) -> Callable[[str], str | None]:
    """Gives the key that stands for a node at a level, or None if nothing there holds it."""
    folded_kinds = _FOLDED[level]

    @cache
    def shown_as(key: str) -> str | None:
        while (node := graph.nodes[key]).kind in folded_kinds:
            holder = node.path if node.kind == "endpoint" else graph.holders.get(key)
            if holder is None:
                return None
            key = holder
        return key

    return shown_as


def overview(graph: KeyedGraph, level: Level, around: Collection[str] | None = None) -> KeyedGraph:
    """The graph folded to a level. Edges that stand for more certain edges come first.

    A folded edge cites the line of the first certain edge that it stands for.

    With `around`, only those nodes, the edges at them, and what is at the other ends.
    """
    shown_as = folding(graph, level)
    merged: dict[tuple[str, str, str], list[MapEdge]] = {}
    for edge in graph.edges:
        if around is None or edge.source in around or edge.target in around:
            source, target = shown_as(edge.source), shown_as(edge.target)
            is_folded_away = edge.relation == CONTAINS and target != edge.target
            if source and target and source != target and not is_folded_away:
                merged.setdefault((source, edge.relation, target), []).append(edge)
    edges = [
        replace(max(many, key=lambda edge: edge.certain), source=source, target=target)
        for (source, _, target), many in sorted(merged.items(), key=_weight)
    ]
    keys = set(map(shown_as, graph.nodes if around is None else around))
    keys |= {end for edge in edges for end in (edge.source, edge.target)}
    return KeyedGraph({key: node for key, node in graph.nodes.items() if key in keys}, edges)


def _weight(merged: tuple[tuple[str, str, str], list[MapEdge]]) -> tuple[int, tuple[str, str, str]]:
    identity, edges = merged
    return -sum(edge.certain for edge in edges), identity
