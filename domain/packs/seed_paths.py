"""How the items of a pack lie in the map: its seeds, and the shortest paths from them."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from domain.packs import leaders
from domain.packs.candidate import Candidate, Subject
from domain.packs.corpus import Address, Corpus, Ints, Relation, Shape
from domain.packs.query import Query
from domain.packs.signals.measure import measure
from domain.packs.weights import SEEDS

HOPS = 2


class Stop(Struct, frozen=True):
    subject: Subject
    hops: int
    """From the nearest seed, which has 0."""
    item: str | None
    """The citation of the item that it is, or that shows it within its own text."""


class Leg(Struct, frozen=True, order=True):
    """An edge. Its ends are places in the trail's stops."""

    source: int
    target: int
    relation: str
    certain: bool


class Trail(Struct, frozen=True):
    stops: tuple[Stop, ...]
    legs: tuple[Leg, ...]
    elsewhere: int
    """How many items are no stop: edges, docs, and whatever was found by its words alone."""


def trail(corpus: Corpus, query: Query, items: Sequence[Candidate]) -> Trail:
    """The seeds, the items within two hops, and for each of those one shortest path to it."""
    leading = np.array([one.node for one in leaders.find(corpus, query)[:SEEDS]], int)
    seeds, shapes = np.concatenate([leading, measure(corpus, query).seeds]), corpus.nodes.shape
    paths, cited = _shortest_paths(corpus, seeds), {item.citation for item in items}
    symbols = corpus.locate(Address(one.repository, f"{one.path}::{one.name}") for one in items)
    components = (node for node in paths if shapes[node] >= Shape.SERVICE)
    ends = [node for node in seeds.tolist() if shapes[node] != Shape.FILE]
    ends += [
        node
        for node in (*symbols.tolist(), *components)
        if node in paths and corpus.describe(node).citation in cited
    ]
    nodes = list(dict.fromkeys(node for end in ends for node in paths[end]))
    stops = tuple(
        Stop(subject, len(paths[node]) - 1, _item_with(subject, items))
        for node, subject in zip(nodes, map(corpus.describe, nodes), strict=True)
    )
    legs = tuple(sorted(set(_legs(corpus, nodes)))) if nodes else ()
    return Trail(stops, legs, len(cited - {stop.subject.citation for stop in stops}))


def _item_with(subject: Subject, items: Sequence[Candidate]) -> str | None:
    def shows(item: Candidate) -> bool:
        outer, inner = item.shown, subject.lines
        is_inside = outer and inner and outer[0] <= inner[0] and inner[1] <= outer[1]
        return bool(is_inside) and item.blob == subject.blob

    own = [item for item in items if item.citation == subject.citation]
    return next((item.citation for item in own or filter(shows, items)), None)


def _shortest_paths(corpus: Corpus, seeds: Ints) -> dict[int, tuple[int, ...]]:
    """The nodes from a seed to each node in reach. A certain edge is taken before a possible."""
    paths: dict[int, tuple[int, ...]] = {seed: (seed,) for seed in seeds.tolist()}
    for hop in range(1, HOPS + 1):
        if frontier := [node for node, path in paths.items() if len(path) == hop]:
            steps = corpus.steps(np.array(frontier))
            order = np.argsort(~steps.certain, kind="stable")
            for origin, node in np.column_stack([steps.origin, steps.node])[order].tolist():
                paths.setdefault(node, (*paths[frontier[origin]], node))
    return paths


def _legs(corpus: Corpus, nodes: Sequence[int]) -> Iterator[Leg]:
    steps, places = corpus.steps(np.array(nodes)), {node: at for at, node in enumerate(nodes)}
    for step in np.flatnonzero(steps.outgoing & np.isin(steps.node, nodes)):
        source, target = int(steps.origin[step]), places[int(steps.node[step])]
        if source != target:
            relation, certain = Relation(steps.relation[step]).label, bool(steps.certain[step])
            yield Leg(source=source, target=target, relation=relation, certain=certain)
