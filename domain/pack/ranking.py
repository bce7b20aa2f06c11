"""From signals to candidates, best first."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np

from domain.pack import companions, landmarks
from domain.pack import weights as w
from domain.pack.corpus import Corpus, Floats, Ints, Shape
from domain.pack.exact import best
from domain.pack.query import Query
from domain.pack.scoring import Ranked, Signals, all_scored, score
from domain.pack.signals import measure
from domain.pack.task import Task


class Ranking(NamedTuple):
    kept: list[Ranked]
    counts: Counter[str]
    """How many candidates of each kind there were, kept or not."""
    withheld: int


def rank(corpus: Corpus, query: Query, budget_bytes: int) -> Ranking:
    """More nodes than the budget could hold, and what comes along with them."""
    count = min(w.FEWEST_CANDIDATES + budget_bytes // w.BYTES_PER_CANDIDATE, w.KEPT_CANDIDATES)
    pool, signals, seeds, withheld = measure(corpus, query)
    if not len(pool):
        return Ranking([], Counter(), withheld)
    scores = score(signals)
    if _is_foreign(corpus, query.task, signals):
        order = worthy = best(scores, np.arange(len(pool)), w.FOREIGN_CANDIDATES)
    else:
        worthy = _worthy(scores, signals)
        kinds = np.array(corpus.kinds(pool[worthy]))
        assured = np.concatenate(
            [best(scores, worthy[kinds == kind], n) for kind, n in w.ASSURED.items()]
        )
        rest = best(scores, np.setdiff1d(worthy, assured), count - len(assured))
        order = best(scores, np.concatenate([assured, rest]), count)
    candidates = all_scored(
        list(map(corpus.describe, pool[order].tolist())),
        {one: values[order] for one, values in signals.items()},
    )
    nodes = dict(zip(pool[order].tolist(), candidates, strict=True))
    ends, beside = dict(islice(nodes.items(), w.EDGE_ENDS)), landmarks.beside(corpus, nodes)
    ends |= {node: one.candidate for node, one in beside.items()}
    others = [
        *beside.values(),
        *companions.edges(corpus, ends),
        *landmarks.docs(corpus, nodes | ends),
        *companions.incidents(corpus, query.incidents, seeds, float(scores.max())),
    ]
    counts = Counter(corpus.kinds(pool[worthy])) + Counter(one.candidate.kind for one in others)
    ranked = sorted([*map(Ranked, candidates), *others], key=lambda one: -one.candidate.score)
    return Ranking(ranked[: w.KEPT_CANDIDATES], counts, withheld)


def _worthy(scores: Floats, signals: Signals) -> Ints:
    """Those that are more than noise. Being a test, or in a crowded file, only delays a part."""
    merit = scores - score({one: signals[one] for one in (w.CROWDING, w.IN_TESTS)})
    floor = scores.max() - w.SCORE_RANGE
    return np.flatnonzero((merit >= floor) | (signals[w.NEAR] >= w.CLOSELY_LINKED))


def _is_foreign(corpus: Corpus, task: Task, signals: Signals) -> bool:
    """Whether the task seems to be about something else, and matches only by accident.

    The fewer files there are, the less it means that they lack a word.
    """
    if any(signals[signal].max() >= 0.5 for signal in w.EXACT):
        return False
    files = np.count_nonzero(corpus.nodes.shape == Shape.FILE)
    needed = w.LEAST_COVERAGE * files / (files + w.FEW_FILES)
    return all(corpus.coverage(list(terms)) < needed for terms in (task.title, task.text))
