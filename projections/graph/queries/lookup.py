"""From what a person types to the nodes that they mean."""

from enum import IntEnum

from domain.errors import Invalid, NotFound
from domain.maps.endpoints import RouteTable, routes_in
from projections.graph.queries.elements import MapNode
from projections.graph.queries.keyed_graph import KeyedGraph

OFFERED_KEYS = 8
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")


class _Fit(IntEnum):
    KEY = 0
    NAME = 1
    TAIL = 2
    """`rotate` for `Rotator.rotate`, `auth/tokens.py` for a longer path, or a request's path."""
    WORDS_OF_NAME = 3
    WORDS_OF_KEY = 4


def find(graph: KeyedGraph, text: str) -> list[MapNode]:
    """Every node that fits, the best fit first and then the most used."""
    return [node for _, node in _fitting(graph, text)]


def single(graph: KeyedGraph, text: str) -> MapNode:
    """The one node whose key, name or tail is the text. Refused if there is none, or several."""
    if text in graph.nodes:
        return graph.nodes[text]
    fitting = _fitting(graph, text)
    named = [node for fit, node in fitting if fit == fitting[0][0] <= _Fit.TAIL]
    if not named:
        raise NotFound("node in the map called", text)
    if len(named) > 1 and (function := _one_function(graph, named)):
        return function
    if len(named) > 1:
        keys = ", ".join(repr(node.key) for node in named[:OFFERED_KEYS])
        more = f" and {len(named) - OFFERED_KEYS:,} more" if len(named) > OFFERED_KEYS else ""
        raise Invalid(f"{text!r} could mean {keys}{more}. Give the key of one.")
    return named[0]


def _one_function(graph: KeyedGraph, named: list[MapNode]) -> MapNode | None:
    """A prototype and its body are one function: the body. With several bodies, the prototype."""
    headers = [node for node in named if (node.path or "").lower().endswith(_HEADERS)]
    if len(headers) != 1 or any(node.name != headers[0].name for node in named):
        return None
    users = {edge.source for edge in graph.edges if edge.certain and edge.target == headers[0].key}
    bodies = [node for node in named if node.key in users]
    if len(bodies) < len(named) - 1:
        return None
    return bodies[0] if len(bodies) == 1 else headers[0]


def region(graph: KeyedGraph, text: str) -> set[str]:
    """The files of a folder, or else a single node, with all that they contain."""
    return graph.within(graph.under(text) or [single(graph, text).key])


def _fitting(graph: KeyedGraph, text: str) -> list[tuple[_Fit, MapNode]]:
    text = text.strip().removeprefix("./")
    text = text.removesuffix("/") or text
    words, tails = text.casefold().split(), (f".{text}", f"/{text}", f"::{text}")
    answering = _endpoints(graph, text)

    def fit(node: MapNode) -> _Fit | None:
        if text in (node.key, node.name):
            return _Fit.KEY if text == node.key else _Fit.NAME
        if node.key in answering or (node.kind != "endpoint" and node.key.endswith(tails)):
            return _Fit.TAIL
        if not all(map(node.key.casefold().__contains__, words)):
            return None
        is_named = all(map(node.name.casefold().__contains__, words))
        return _Fit.WORDS_OF_NAME if is_named else _Fit.WORDS_OF_KEY

    found = [(how, node) for node in graph.nodes.values() if (how := fit(node)) is not None]
    return sorted(found, key=lambda pair: (pair[0], -graph.times_used[pair[1].key], pair[1].key))


def _endpoints(graph: KeyedGraph, text: str) -> set[str]:
    """The keys of the endpoints that would answer a request such as `POST /orders/17`."""
    endpoints = (node for node in graph.nodes.values() if node.kind == "endpoint")
    names = ((node.key, node.name.partition(" ")) for node in endpoints)
    table = RouteTable((method, path, key) for key, (method, _, path) in names)
    return {key for method, path in routes_in(text) for key in table.find(method, path)}
