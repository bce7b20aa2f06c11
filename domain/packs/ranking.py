"""From signals to candidates, best first."""

import math
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from domain.packs import companions, components, leaders
from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.confidence import confidence
from domain.packs.corpus import Corpus, Floats, Ints
from domain.packs.exact import best
from domain.packs.query import Query
from domain.packs.scoring import Ranked, Signals, all_scored, score
from domain.packs.signals.measure import Measures, measure


class Ranking(NamedTuple):
    kept: list[Ranked]
    counts: Counter[str]
    """How many candidates of each kind there were, kept or not."""
    withheld: int


def rank(corpus: Corpus, query: Query, budget_bytes: int) -> Ranking:
    """Rank more nodes than the budget could hold, with their edges, components and docs."""
    _, _, seeds, withheld = measures = measure(corpus, query)
    matched, relevant = _matched(corpus, query, measures, budget_bytes)
    leading = leaders.find(corpus, query)
    if not (nodes := leaders.put_first(corpus, leading, matched)):
        return Ranking([], Counter(), 0)
    led = np.array([one.node for one in leading], int)
    kinds, seeds = corpus.kinds(np.union1d(relevant, led)), np.union1d(seeds, led)
    withheld = max(withheld, components.withheld_at(corpus, led.tolist()))
    candidates = list(nodes.values())
    ends, beside = dict(islice(nodes.items(), w.EDGE_ENDS)), components.beside(corpus, nodes)
    ends |= {node: one.candidate for node, one in beside.items()}
    others = [
        *beside.values(),
        *components.added_to(corpus, nodes),
        *companions.edges(corpus, ends),
        *components.docs(corpus, nodes | ends),
        *companions.incidents(corpus, query.incidents, seeds, candidates[0].score),
    ]
    counts = Counter(kinds) + Counter(one.candidate.kind for one in others)
    ranked = sorted([*map(Ranked, candidates), *others], key=lambda one: -one.candidate.score)
    return Ranking(ranked[: w.KEPT_CANDIDATES], counts, withheld)


def _matched(
    corpus: Corpus, query: Query, measures: Measures, budget_bytes: int
) -> tuple[dict[int, Candidate], Ints]:
    """The best nodes by their signals, best first, and all the nodes that are not noise."""
    pool, signals, *_ = measures
    if not len(pool) or not (certainty := confidence(corpus, query.task, measures)):
        return {}, pool[:0]
    scores = score(signals)
    relevant = _above_noise(scores, signals)
    if certainty < 1:
        relevant = best(scores, relevant, math.ceil(certainty * w.WEAK_CANDIDATES))
    kinds = corpus.kinds(pool[relevant])
    count = min(w.FEWEST_CANDIDATES + budget_bytes // w.BYTES_PER_CANDIDATE, w.KEPT_CANDIDATES)
    order = _chosen(scores, relevant, kinds, count)
    candidates = all_scored(
        list(map(corpus.describe, pool[order].tolist())),
        {signal: values[order] for signal, values in signals.items()},
    )
    return dict(zip(pool[order].tolist(), candidates, strict=True)), pool[relevant]


def _above_noise(scores: Floats, signals: Signals) -> Ints:
    """Being a test, or in a crowded file, lowers a part's rank but does not make it noise."""
    unpenalized = scores - score({one: signals[one] for one in (w.CROWDING, w.IN_TESTS)})
    floor = scores.max() - w.SCORE_RANGE
    return np.flatnonzero((unpenalized >= floor) | (signals[w.NEAR] >= w.CLOSELY_LINKED))


def _chosen(scores: Floats, relevant: Ints, kinds: list[str], count: int) -> Ints:
    """The best, in order, and among them some of the kinds that code would crowd out."""
    of_kind = np.array(kinds)
    assured = np.concatenate(
        [best(scores, relevant[of_kind == kind], some) for kind, some in w.ASSURED.items()]
    )
    rest = best(scores, np.setdiff1d(relevant, assured), count - len(assured))
    return best(scores, np.concatenate([assured, rest]), count)
