"""From signals to candidates, best first."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from domain.pack import weights as w
from domain.pack.candidate import Candidate, Subject
from domain.pack.corpus import Corpus, Ints, Shape
from domain.pack.exact import best
from domain.pack.signals import Query, measure
from domain.pack.weights import Signal

EDGE_ENDS = 15
"""Edges are offered between this many of the best candidates."""
LINKS = Signal("links", 1, "links two of the best matches")

_KINDS = {Shape.TEST: "test", Shape.PASSAGE: "passage"}


class Ranked(NamedTuple):
    candidate: Candidate
    needs: tuple[str, ...] = ()
    """The citations without which it would say nothing."""


class Ranking(NamedTuple):
    kept: list[Ranked]
    counts: Counter[str]
    """How many candidates of each kind there were, kept or not."""


def kind_of(shape: Shape) -> str:
    return _KINDS.get(shape, "symbol")


def rank(corpus: Corpus, query: Query) -> Ranking:
    pool, signals = measure(corpus, query)
    if not len(pool):
        return Ranking([], Counter())
    # Whole thousandths: the shares that a candidate shows add up to its score exactly.
    shares = np.rint([1000 * signal.weight * values for signal, values in signals.items()])
    scores = shares.sum(axis=0)
    within_range = np.flatnonzero(scores >= scores.max() - 1000 * w.SCORE_RANGE)
    order = best(scores, within_range, w.KEPT_CANDIDATES)
    parts = [
        _candidate(corpus.describe(node), dict(zip(signals, column, strict=True)))
        for node, column in zip(pool[order].tolist(), shares[:, order].T.tolist(), strict=True)
    ]
    edges = _edges(corpus, pool[order[:EDGE_ENDS]], parts)
    counts = Counter(map(kind_of, corpus.nodes.shape[pool[within_range]].tolist()))
    counts += Counter(edge.candidate.kind for edge in edges)
    ranked = sorted([*map(Ranked, parts), *edges], key=lambda one: -one.candidate.score)
    return Ranking(ranked[: w.KEPT_CANDIDATES], counts)


def _edges(corpus: Corpus, nodes: Ints, candidates: list[Candidate]) -> list[Ranked]:
    """The edges that join the best candidates."""
    at = dict(zip(nodes.tolist(), candidates, strict=False))
    steps = corpus.steps(nodes)
    edges = []
    for step in np.flatnonzero(steps.outgoing & np.isin(steps.node, nodes)):
        ends = candidates[steps.origin[step]], at[steps.node[step]]
        discount = w.EDGE_DISCOUNT / (1 if steps.certain[step] else w.POSSIBLE_EDGE)
        score = min(end.score for end in ends) - discount
        edge = _candidate(corpus.describe_edge(steps.edge[step]), {LINKS: round(1000 * score)})
        edges.append(Ranked(edge, tuple(end.citation for end in ends)))
    return edges


def _candidate(subject: Subject, thousandths: dict[Signal, float]) -> Candidate:
    shares = sorted(
        (pair for pair in thousandths.items() if pair[1]), key=lambda pair: (-pair[1], pair[0])
    )
    # An exact mention explains more than a larger share of loose matches does.
    explaining = [signal for signal, share in shares if signal.reason]
    exact = [s for s in explaining if s in w.EXACT and thousandths[s] >= 500 * s.weight]
    return Candidate(
        **asdict(subject),
        score=sum(thousandths.values()) / 1000,
        reason=next((signal.reason for signal in (*exact, *explaining)), ""),
        signals={signal.name: share / 1000 for signal, share in shares},
    )
