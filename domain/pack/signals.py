"""Measuring nodes against a task. Every signal lies roughly between 0 and 1."""

from typing import NamedTuple

import numpy as np

from domain import words
from domain.pack import history, matches, priors
from domain.pack import weights as w
from domain.pack.corpus import Bools, Corpus, Field, Floats, Ints, Nodes, Shape, is_part
from domain.pack.exact import best, greatest, saturate
from domain.pack.query import Query
from domain.pack.scoring import Signals, gathered, score
from domain.pack.walk import users, walk
from domain.paths import Purpose


class Measures(NamedTuple):
    """The nodes worth scoring, and each one's signals."""

    nodes: Ints
    signals: Signals
    seeds: Ints
    withheld: int = 0


def measure(corpus: Corpus, query: Query) -> Measures:
    """Match the task to find seeds, walk from them, and measure the best of both in full."""
    nodes = corpus.nodes
    found = matches.find(corpus, query)
    pool = _shortlist(nodes, found)
    if not len(pool):
        return Measures(pool, {}, pool)
    of_files, of_parts = found.of_files, found.of_parts

    def signals_of(pool: Ints) -> Signals:
        purposes = nodes.purpose[pool]
        return (
            gathered(of_files, nodes.file[pool], purposes)
            | gathered(of_parts, pool, purposes)
            | priors.of(nodes, pool, query.task)
        )

    matching = score(signals_of(pool))
    tests = _leaders(pool, matching, nodes.purpose[pool] == Purpose.TEST, w.LEADING_TESTS)
    of_files |= history.of_files(corpus, query, found.terms, *_files_of(nodes, *tests))

    parts, weights = _leaders(pool, score(signals_of(pool)), np.ones(len(pool), bool), w.SEEDS)
    files, file_weights = _files_of(nodes, parts, weights)
    seeds = np.concatenate([parts, files])
    walked = walk(corpus, seeds, np.concatenate([weights, file_weights]))
    of_files[w.FILE_NEAR] = walked.from_other_files
    of_parts[w.NEAR] = walked.near
    of_parts[w.CALLED] = np.sqrt(walked.called)
    of_parts[w.TESTS_SEED] = walked.by_tests
    of_parts[w.USES_NAMED] = users(corpus, found.pointed_at)
    of_parts[w.ABOUT_SEEDS] = _about(corpus, seeds)

    reached = (w.NEAR, w.TESTS_SEED, w.USES_NAMED, w.ABOUT_SEEDS)
    pool = np.unique(np.concatenate([pool, *(_most(nodes, of_parts[one]) for one in reached)]))
    signals = signals_of(pool)
    signals[w.MEANING] = np.maximum(corpus.similarity(query.task.gist, pool), 0)
    _, file = np.unique(nodes.file[pool], return_inverse=True)
    for of_file, of_part in w.BEST_IN_FILE.items():
        signals[of_file] = greatest(file, signals[of_part], len(pool))[file]
    return Measures(pool, signals | rivalry(file, signals), seeds, walked.withheld)


def rivalry(file: Ints, signals: Signals) -> Signals:
    """How each part stands among those of its own file. Files are numbered from zero."""
    own = score(
        {one: values for one, values in signals.items() if not isinstance(one, w.FileSignal)}
    )
    order = np.lexsort((-own, file))
    first = np.searchsorted(file[order], file[order])
    rivals, behind = np.empty(len(own)), np.empty(len(own))
    rivals[order], behind[order] = np.arange(len(own)) - first, own[order][first] - own[order]
    return {w.BEHIND: behind, w.CROWDING: saturate(rivals, half=w.CROWD)}


def _shortlist(nodes: Nodes, found: matches.Matches) -> Ints:
    """The parts that match best by a rough score. Tests and docs cannot push code off the list."""
    parts = found.parts(nodes)
    files = np.flatnonzero(nodes.shape == Shape.FILE)
    by_file = np.zeros(len(nodes.shape))
    by_file[files] = score(gathered(found.of_files, files, nodes.purpose[files]))
    purposes = nodes.purpose[parts]
    telling = {one: found.of_parts[one] for one in w.SHORTLISTING}
    rough = by_file[nodes.file[parts]] + sum(gathered(telling, parts, purposes).values())
    chosen = (
        best(rough, np.flatnonzero(purposes == purpose), w.POOL // (10 if purpose else 1))
        for purpose in Purpose
    )
    return parts.take(np.sort(np.concatenate(list(chosen))))


def _leaders(pool: Ints, scores: Floats, among: Bools, count: int) -> tuple[Ints, Floats]:
    """The best of the pool, each weighted by how near it comes to the very best."""
    at = best(scores, np.flatnonzero(among), count)
    gap = scores[at].max(initial=-np.inf) - scores[at]
    return pool[at], np.square(1 / (1 + gap / 3))


def _files_of(nodes: Nodes, parts: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Each file with the weight of its first part."""
    files, first = np.unique(nodes.file[parts], return_index=True)
    return files, weights[first]


def _most(nodes: Nodes, values: Floats) -> Ints:
    held = np.flatnonzero(values > 0)
    return best(values, held[is_part(nodes.shape[held])], w.POOL // 10)


def _about(corpus: Corpus, seeds: Ints) -> Floats:
    """How well each piece of knowledge matches the names of the seeds."""
    is_knowledge = corpus.nodes.purpose == Purpose.KNOWLEDGE
    if not is_knowledge.any():
        return np.zeros(len(is_knowledge))
    names = (corpus.describe(seed).name for seed in seeds[~is_knowledge[seeds]].tolist())
    terms = dict.fromkeys(words.terms(" ".join(names)), 1.0)
    return np.where(is_knowledge, corpus.match(Field.PART_TEXT, terms), 0)
