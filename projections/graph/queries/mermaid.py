"""A map as a Mermaid flowchart."""

import re
from bisect import bisect_right

from projections.graph.queries.elements import MapNode
from projections.graph.queries.keyed_graph import KeyedGraph

MOST_EDGES = 500
"""A larger diagram is unreadable."""
MOST_CHARACTERS = 50_000
"""Mermaid's default `maxTextSize`."""
LABEL_CHARACTERS = 120

_SHAPES = {
    "service": ("[[", "]]"),
    "endpoint": ("([", "])"),
    "data-entity": ("[(", ")]"),
    "outside-system": ("{{", "}}"),
    "incident": (">", "]"),
}
_NOT_PLAIN = re.compile(r"[^\w ./-]|(?<![^\W_])_")
"""Whatever could be read as Mermaid, HTML or Markdown. It is written as an entity code."""


def flowchart(graph: KeyedGraph) -> str:
    """As much as fits, the first edges first. A comment counts the rest."""
    sizes = range(1, MOST_EDGES + 1)
    most = bisect_right(sizes, MOST_CHARACTERS, key=lambda size: len(_drawing(graph, size)))
    return _drawing(graph, most)


def _drawing(graph: KeyedGraph, most: int) -> str:
    edges = graph.edges[:most]
    keys = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    if len(graph.nodes) <= most and len(graph.edges) <= most:
        keys |= dict.fromkeys(graph.nodes)
    ids = {key: f"n{number}" for number, key in enumerate(keys)}
    lines = [f"{id}{_box(graph.nodes[key])}" for key, id in ids.items()]
    for edge in edges:
        arrow = "-->" if edge.certain else "-.->"
        lines.append(f"{ids[edge.source]} {arrow}|{edge.relation}| {ids[edge.target]}")
    lost_nodes, lost_edges = len(graph.nodes) - len(ids), len(graph.edges) - len(edges)
    if lost_nodes or lost_edges:
        lines.append(f"%% Left out: {lost_nodes:,} nodes, {lost_edges:,} edges.")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _box(node: MapNode) -> str:
    opening, closing = _SHAPES.get(node.kind, ("[", "]"))
    label = (node.key if node.kind == "file" else node.name)[-LABEL_CHARACTERS:]
    text = _NOT_PLAIN.sub(lambda match: f"#{ord(match[0])};", label)
    return f'{opening}"{text}"{closing}'
