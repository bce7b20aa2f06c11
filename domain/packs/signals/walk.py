"""Walking the map outward from the seeds."""

from typing import NamedTuple

import numpy as np

from domain.packs import sparse
from domain.packs.components import holders
from domain.packs.corpus import Bools, Corpus, Floats, Ints, Relation
from domain.packs.exact import best, saturate, total
from domain.packs.sparse import Sparse
from domain.packs.weights import FRONTIER, HALF_USE, HOP_DECAY, POSSIBLE_EDGE


class Walk(NamedTuple):
    """The weight that reached each node."""

    near: Sparse
    called: Sparse
    """What arrived along an edge, and not against it."""
    from_other_files: Sparse
    """Summed by file, leaving out what never left the file."""
    by_tests: Sparse
    """What arrived over a single tests edge."""
    withheld: int
    """How many nodes it reached that the participant may not read."""


def walk(corpus: Corpus, seeds: Ints, weights: Floats) -> Walk:
    """Two hops, both ways."""
    nodes = corpus.nodes
    first = _hop(corpus, seeds, weights)
    reached, at = np.unique(first.node, return_inverse=True)
    arrived = total(at, first.weight, len(reached))
    frontier = best(arrived, np.arange(len(reached)), FRONTIER)
    second = _hop(corpus, reached[frontier], arrived[frontier] * HOP_DECAY)
    second.weight[np.isin(second.node, seeds)] = 0  # weight that returns to a seed does not count

    origin, node, weight, outgoing, _ = _Hop._make(
        map(np.concatenate, zip(first, second, strict=True))
    )
    leaves_file = nodes.file[node] != nodes.file[origin]
    is_test = (first.relation == Relation.TESTS.value) & ~first.outgoing
    around_seeds = np.fromiter(holders(corpus, seeds.tolist()), int)
    return Walk(
        near=sparse.total(node, weight),
        called=sparse.total(node[outgoing], weight[outgoing]),
        from_other_files=sparse.total(nodes.file[node[leaves_file]], weight[leaves_file]),
        by_tests=sparse.total(first.node[is_test], first.weight[is_test]),
        withheld=corpus.withheld(np.concatenate([seeds, reached[frontier], around_seeds])),
    )


def around(corpus: Corpus, weights: Sparse) -> tuple[Sparse, Sparse]:
    """How much each node uses the weighted ones, and how much they use it, from 0 to 1."""
    heaviest = weights.best(FRONTIER)
    hop = _hop(corpus, heaviest.nodes, heaviest.values)
    sums = (sparse.total(hop.node[way], hop.weight[way]) for way in (~hop.outgoing, hop.outgoing))
    uses, used = (Sparse(one.nodes, saturate(one.values, half=HALF_USE)) for one in sums)
    return uses, used


class _Hop(NamedTuple):
    origin: Ints
    node: Ints
    weight: Floats
    outgoing: Bools
    relation: Ints


def _hop(corpus: Corpus, origins: Ints, weights: Floats) -> _Hop:
    """A hub passes on, and takes in, less over each of its many edges."""
    steps = corpus.steps(origins)
    origin = origins[steps.origin]
    damping = np.sqrt(np.sqrt(corpus.degrees[origin]) * corpus.degrees[steps.node])
    carried = weights[steps.origin] * np.where(steps.certain, 1, POSSIBLE_EDGE) / damping
    return _Hop(origin, steps.node, carried, steps.outgoing, steps.relation)
