"""Walking the map outward from the seeds."""

from typing import NamedTuple

import numpy as np

from domain.pack.corpus import Corpus, Floats, Ints, Relation
from domain.pack.exact import best, total
from domain.pack.weights import FRONTIER, HOP_DECAY, POSSIBLE_EDGE


class Walk(NamedTuple):
    """The weight that reached each node."""

    near: Floats
    from_other_files: Floats
    """Summed by file, leaving out what never left the file."""
    by_tests: Floats
    """What arrived over a single tests edge."""
    withheld: int
    """How many nodes it came to and was not allowed into."""


def walk(corpus: Corpus, seeds: Ints, weights: Floats) -> Walk:
    """Two hops, both ways. A hub passes on, and takes in, less over each of its many edges."""
    nodes, size = corpus.nodes, len(corpus.nodes.shape)
    near, from_other_files, by_tests = np.zeros(size), np.zeros(size), np.zeros(size)
    origins, left = seeds, []
    for hop in (1, 2):
        left.append(origins)
        steps = corpus.steps(origins)
        origin = origins[steps.origin]
        damping = np.sqrt(np.sqrt(corpus.degrees[origin]) * corpus.degrees[steps.node])
        carried = weights[steps.origin] * np.where(steps.certain, 1, POSSIBLE_EDGE) / damping
        arrived = total(steps.node, carried, size)
        leaves_file = nodes.file[steps.node] != nodes.file[origin]
        from_other_files += total(nodes.file[steps.node], carried * leaves_file, size)
        if hop == 1:
            is_test = (steps.relation == Relation.TESTS) & ~steps.outgoing
            by_tests = total(steps.node, carried * is_test, size)
        else:
            arrived[seeds] = 0  # a seed gains nothing from its own echo
        near += arrived
        origins = best(arrived, np.flatnonzero(arrived), FRONTIER)
        weights = arrived[origins] * HOP_DECAY
    return Walk(near, from_other_files, by_tests, corpus.withheld(np.concatenate(left)))
