"""From signals to candidates, best first."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from domain.pack import companions, landmarks
from domain.pack import weights as w
from domain.pack.corpus import Corpus
from domain.pack.exact import best
from domain.pack.query import Query
from domain.pack.scoring import Ranked, scored
from domain.pack.signals import measure, score


class Ranking(NamedTuple):
    kept: list[Ranked]
    counts: Counter[str]
    """How many candidates of each kind there were, kept or not."""
    withheld: int


def rank(corpus: Corpus, query: Query) -> Ranking:
    pool, signals, seeds, withheld = measure(corpus, query)
    if not len(pool):
        return Ranking([], Counter(), withheld)
    scores = score(signals)
    alone = scores - w.CROWDING.weight * signals[w.CROWDING]
    floor = min(alone.max() - w.SCORE_RANGE, alone.max() * w.LEAST_SHARE_OF_BEST)
    worthy = np.flatnonzero((alone >= floor) | (signals[w.NEAR] >= w.CLOSELY_LINKED))
    order = best(scores, worthy, w.KEPT_CANDIDATES)
    rows = np.column_stack([values[order] for values in signals.values()]).tolist()
    nodes = {
        node: scored(corpus.describe(node), dict(zip(signals, row, strict=True)))
        for node, row in zip(pool[order].tolist(), rows, strict=True)
    }
    ends, beside = dict(islice(nodes.items(), w.EDGE_ENDS)), landmarks.beside(corpus, nodes)
    ends |= {node: one.candidate for node, one in beside.items()}
    others = [
        *beside.values(),
        *companions.edges(corpus, ends),
        *landmarks.docs(corpus, nodes | ends),
        *companions.incidents(corpus, query.incidents, seeds, float(scores.max())),
    ]
    counts = Counter(corpus.kinds(pool[worthy])) + Counter(one.candidate.kind for one in others)
    ranked = sorted([*map(Ranked, nodes.values()), *others], key=lambda one: -one.candidate.score)
    return Ranking(ranked[: w.KEPT_CANDIDATES], counts, withheld)
