"""A follow-up that asks for tests, or for documentation, gets those nearest to its task."""

from itertools import takewhile

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Shape
from domain.packs.exact import best
from domain.packs.leaders.leader import Leader, parts_of
from domain.packs.signals.measure import Measures
from domain.text.paths import Purpose


def leaders(corpus: Corpus, measures: Measures, purpose: Purpose | None) -> list[Leader]:
    """The best test comes with what stands before the first of its file: imports and set-up."""
    nodes, pool = corpus.nodes, measures.nodes
    is_test = (nodes.shape[pool] == Shape.TEST) & ~np.isin(pool, nodes.parent[pool])
    is_wanted = is_test if purpose == Purpose.TEST else nodes.purpose[pool] == purpose
    found = pool[best(measures.scores, np.flatnonzero(is_wanted), w.MOST_SOUGHT)].tolist()
    if found and purpose == Purpose.TEST:
        found += _set_up(corpus, nodes.file.item(found[0]))
    return [Leader(one, w.SOUGHT, (nodes.first_line.item(one),)) for one in dict.fromkeys(found)]


def _set_up(corpus: Corpus, file: int) -> list[int]:
    nodes, parts = corpus.nodes, parts_of(corpus.nodes, file)
    holders = set(nodes.parent[parts.start : parts.stop].tolist())
    leaves = sorted(set(parts) - holders, key=lambda one: (nodes.first_line.item(one), one))
    return list(takewhile(lambda one: nodes.shape[one] != Shape.TEST, leaves))[: w.MOST_SOUGHT]
