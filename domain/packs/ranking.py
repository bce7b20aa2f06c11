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
from domain.packs.exact import best, distinct
from domain.packs.leaders import Leader, sought
from domain.packs.query import Query
from domain.packs.scoring import Ranked, all_scored, score
from domain.packs.signals.measure import Measures, measure


class Ranking(NamedTuple):
    kept: list[Ranked]
    unkept: Counter[str]
    """How many more candidates of each kind there were."""
    nodes: dict[int, Candidate]
    """The candidates that are parts of files or sources, best first."""
    matched: dict[int, Candidate]
    """The same, as their signals alone would rank them."""
    leaders: list[Leader]
    measures: Measures
    withheld: int
    confidence: float

    @property
    def top_score(self) -> float:
        return next(iter(self.matched.values())).score

    @property
    def leading_citations(self) -> list[str]:
        return [self.nodes[one.node].citation for one in self.leaders]


def rank(corpus: Corpus, query: Query, budget_bytes: int) -> Ranking:
    """Rank more nodes than the budget could hold, with their edges, components and docs."""
    measures = measure(corpus, query)
    familiarity, chance = confidence(corpus, query.task, measures)
    matched, relevant = _matched(corpus, measures, familiarity, budget_bytes)
    leading = leaders.find(corpus, query)
    if query.sought and matched and not leading:
        leading = sought.leaders(corpus, measures, query.sought)
    led = np.array([one.node for one in leading], int)
    nodes = leaders.put_first(corpus, leading := leading[: w.MOST_LEADERS], matched)
    others = _along(corpus, query, nodes, distinct(np.append(measures.seeds, led))) if nodes else []
    ranked = sorted([*map(Ranked, nodes.values()), *others], key=lambda one: -one.candidate.score)
    unranked = np.fromiter({*relevant.tolist(), *led.tolist()} - nodes.keys(), int)
    surplus = (one.candidate.kind for one in ranked[w.KEPT_CANDIDATES :])
    withheld = max(measures.withheld, components.withheld_at(corpus, led.tolist()))
    return Ranking(
        kept=ranked[: w.KEPT_CANDIDATES],
        unkept=Counter([*corpus.kinds(unranked), *surplus]),
        nodes=nodes,
        matched=matched,
        leaders=leading,
        measures=measures,
        withheld=withheld if nodes else 0,
        confidence=max(chance, w.LED_CONFIDENCE) if leading else chance,
    )


def _along(corpus: Corpus, query: Query, nodes: dict[int, Candidate], seeds: Ints) -> list[Ranked]:
    """What comes along with the best nodes."""
    ends, beside = dict(islice(nodes.items(), w.EDGE_ENDS)), components.beside(corpus, nodes)
    ends |= {node: one.candidate for node, one in beside.items()}
    best_score = next(iter(nodes.values())).score
    return [
        *beside.values(),
        *components.added_to(corpus, nodes),
        *companions.edges(corpus, ends),
        *components.docs(corpus, nodes | ends),
        *companions.incidents(corpus, query.incidents, seeds, best_score),
    ]


def _matched(
    corpus: Corpus, measures: Measures, familiarity: float, budget_bytes: int
) -> tuple[dict[int, Candidate], Ints]:
    """The best nodes by their signals, best first, and all the nodes that are not noise."""
    pool, signals, scores = measures.nodes, measures.signals, measures.scores
    if familiarity < w.LEAST_FAMILIARITY:
        return {}, pool[:0]
    relevant = _above_noise(measures)
    if familiarity < 1:
        relevant = best(scores, relevant, math.ceil(familiarity * w.WEAK_CANDIDATES))
    kinds = corpus.kinds(pool[relevant])
    count = min(w.FEWEST_CANDIDATES + budget_bytes // w.BYTES_PER_CANDIDATE, w.KEPT_CANDIDATES)
    order = _chosen(scores, relevant, kinds, count)
    candidates = all_scored(
        list(map(corpus.describe, pool[order].tolist())),
        {signal: values[order] for signal, values in signals.items()},
        measures.weights,
    )
    return dict(zip(pool[order].tolist(), candidates, strict=True)), pool[relevant]


def _above_noise(measures: Measures) -> Ints:
    """Being a test, or in a crowded file, lowers a part's rank but does not make it noise."""
    signals, scores = measures.signals, measures.scores
    penalties = {one: signals[one] for one in (w.CROWDING, w.IN_TESTS)}
    unpenalized = scores - score(penalties, measures.weights)
    floor = scores.max() - w.SCORE_RANGE
    return np.flatnonzero((unpenalized >= floor) | (signals[w.NEAR] >= w.CLOSELY_LINKED))


def _chosen(scores: Floats, relevant: Ints, kinds: list[str], count: int) -> Ints:
    """The best, in order, and among them some of the kinds that code would crowd out."""
    of_kind = np.array(kinds)
    assured = np.concatenate(
        [best(scores, relevant[of_kind == kind], some) for kind, some in w.ASSURED.items()]
    )
    rest = best(scores, relevant[~np.isin(relevant, assured, kind="table")], count - len(assured))
    return best(scores, np.concatenate([assured, rest]), count)
