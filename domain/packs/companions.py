"""Candidates that come along with the best nodes: the edges between them, and their incidents."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus, Ints
from domain.packs.query import OpenIncident
from domain.packs.scoring import Ranked, scored


def edges(corpus: Corpus, best: Mapping[int, Candidate]) -> Iterator[Ranked]:
    """The edges that join two files. Within one, the text shows as much."""
    nodes = np.fromiter(best, int)
    steps = corpus.steps(nodes)
    leaves_file = corpus.nodes.file[steps.node] != corpus.nodes.file[nodes[steps.origin]]
    for step in np.flatnonzero(steps.outgoing & leaves_file & np.isin(steps.node, nodes)):
        ends = best[nodes[steps.origin[step]]], best[steps.node[step]]
        signals = {
            w.ENDS: min(end.score for end in ends),
            w.IS_EDGE: 1 if steps.certain[step] else 1 / w.POSSIBLE_EDGE,
        }
        edge = scored(corpus.describe_edge(steps.edge[step]), signals)
        yield Ranked(edge, needs=tuple(end.citation for end in ends))


def incidents(
    corpus: Corpus, open_ones: Sequence[OpenIncident], seeds: Ints, best_score: float
) -> list[Ranked]:
    """The worst of the open incidents on a seed's component."""
    files = corpus.nodes.file[seeds]
    near = [one for one in open_ones if np.isin(corpus.within(one.component), files).any()]
    worst = sorted(near, key=lambda one: (one.severity, one.subject.citation))[: w.MOST_INCIDENTS]
    return [
        Ranked(scored(one.subject, {w.ON_SEED: best_score, w.SEVERITY: (6 - one.severity) / 5}))
        for one in worst
    ]
