"""Measuring nodes against a task. Every signal lies roughly between 0 and 1."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Bools, Corpus, Field, Floats, Ints, Nodes, Shape, is_part
from domain.packs.exact import best, distinct, saturate, total
from domain.packs.query import Query
from domain.packs.scoring import Columns, Signals, Weights, gathered, score
from domain.packs.signals import history, matches, mentions, priors, second_pass
from domain.packs.signals.walk import around, walk
from domain.packs.sparse import Sparse
from domain.text import words
from domain.text.paths import Purpose


class Measures(NamedTuple):
    """The nodes worth scoring, in order, and each one's signals."""

    nodes: Ints
    signals: Signals
    weights: Weights
    scores: Floats
    seeds: Ints
    terms: Mapping[str, float]
    withheld: int = 0


def measure(corpus: Corpus, query: Query) -> Measures:
    """Match the task to find seeds, walk from them, and measure the best of both in full."""
    nodes, weights = corpus.nodes, Weights(corpus.models, query.task.inquiry)

    def files_of(parts: Ints) -> Ints:
        return corpus.files.searchsorted(nodes.file[parts])

    terms, of_files, of_parts, pointed_at = matches.find(corpus, query)
    pool = _shortlist(corpus, of_files, of_parts, weights)
    if not len(pool):
        return Measures(pool, {}, weights, np.zeros(0), pool, terms)
    uses_named, used_by_named = around(corpus, pointed_at)
    of_parts |= {w.USES_NAMED: uses_named, w.USED_BY_NAMED: used_by_named}

    signals = _signals(corpus, query, pool, of_files, of_parts)
    is_test = nodes.purpose[pool] == Purpose.TEST
    tests = _best_of(pool, score(signals, weights), is_test, w.LEADING_TESTS)
    past = history.of_files(corpus, query, terms, *_files_of(nodes, *tests))
    signals |= gathered(past, files_of(pool), nodes.purpose[pool])
    scores = score(signals | _rank_in_file(nodes.file[pool], signals, weights), weights)

    parts, worths = _best_of(pool, scores, np.ones(len(pool), bool), w.SEEDS)
    files, file_worths = _files_of(nodes, parts, worths)
    seeds = np.concatenate([parts, files])
    walked = walk(corpus, seeds, np.concatenate([worths, file_worths]))
    of_files |= past | {w.FILE_NEAR: mentions.by_file(corpus, walked.from_other_files)}
    reached = {w.NEAR: walked.near, w.TESTS_SEED: walked.by_tests, **_about_seeds(corpus, seeds)}
    of_parts |= reached | {w.CALLED: Sparse(walked.called.nodes, np.sqrt(walked.called.values))}

    more = (_best_parts(nodes, one) for one in (*reached.values(), uses_named))
    pool = distinct(np.concatenate([pool, *more]))
    meaning = np.maximum(corpus.similarity(query.task.gist, pool), 0)
    file = files_of(pool)
    topic = total(file, meaning, 0)[file] / np.bincount(file)[file]
    signals = _signals(corpus, query, pool, of_files, of_parts, {w.MEANING: meaning})
    signals |= {w.FILE_TOPIC: topic} | _rank_in_file(file, signals, weights)

    scores = score(signals, weights)
    last = gathered(
        second_pass.of_files(corpus, query.task, pool, scores), file, nodes.purpose[pool]
    )
    return Measures(
        nodes=pool,
        signals=signals | last,
        weights=weights,
        scores=scores + score(last, weights),
        seeds=seeds,
        terms=terms,
        withheld=walked.withheld,
    )


def _signals(
    corpus: Corpus,
    query: Query,
    pool: Ints,
    of_files: Signals,
    of_parts: Columns,
    of_pool: Signals | None = None,
) -> Signals:
    """The signals' values for the pool alone, with the priors and the derived signals added."""
    nodes = corpus.nodes
    files = corpus.files.searchsorted(nodes.file[pool])
    purposes, owners = nodes.purpose[pool], nodes.parent[pool]
    signals = gathered(of_files, files, purposes) | gathered(of_parts, pool, purposes)
    is_named = signals[w.NAMED] + signals[w.NAMED_IN_TITLE] + signals[w.IN_TRACE] >= w.SURE_MENTION
    signals |= priors.of(corpus, pool, query.task, is_named) | (of_pool or {})
    signals[w.IS_BUNDLE] = priors.copied(nodes, pool, signals[w.TEXT])
    is_type = ((shapes := nodes.shape[pool]) == Shape.CLASS.value) | (shapes == Shape.TYPE.value)
    named_types = np.sqrt(signals[w.NAMED_IN_TITLE] * is_type)
    firsts = np.flatnonzero(np.diff(files, prepend=-1))
    sizes = np.diff(firsts, append=len(files))

    def best_in_file(values: Floats) -> Floats:
        return np.maximum.reduceat(values, firsts).repeat(sizes)

    signals[w.FILE_TYPE_NAMED] = best_in_file(named_types)
    signals[w.OWNER_NAMED] = (of_parts[w.NAMED][owners] + of_parts[w.NAMED_IN_TITLE][owners]) / 2
    for of_file, of_part in w.BEST_IN_FILE.items():
        if of_part in signals:
            signals[of_file] = best_in_file(signals[of_part])
    signals[w.LONG_QUOTE] = np.square(np.square(signals[w.FILE_QUOTED]))
    return signals


def _rank_in_file(file: Ints, signals: Signals, weights: Weights) -> Signals:
    """How far each part trails the best in its file, and how many are ahead of it."""
    of_parts = {one: it for one, it in signals.items() if not isinstance(one, w.FileSignal)}
    own = score(of_parts, weights)
    order = np.lexsort((-own, file))
    first = np.searchsorted(file[order], file[order])
    rivals, behind = np.empty(len(own)), np.empty(len(own))
    rivals[order], behind[order] = np.arange(len(own)) - first, own[order][first] - own[order]
    return {w.BEHIND: behind, w.CROWDING: saturate(rivals, half=w.CROWD)}


def _shortlist(corpus: Corpus, of_files: Signals, of_parts: Columns, weights: Weights) -> Ints:
    """The parts that match best by a rough score. Tests and docs cannot push code off the list."""
    own, by_file = (
        _rough(of_parts, weights, len(corpus.nodes.shape)),
        _rough(of_files, weights, len(corpus.files)),
    )
    is_whole = np.any([of_files[one] for one in w.WHOLE_FILE], axis=0)
    chosen = []
    for purpose, (parts, files) in corpus.parts.items():
        matched = own.take(parts)
        rough = by_file.take(files) + w.OWN_MATCH * matched
        among = np.flatnonzero((matched > 0) | is_whole.take(files))
        chosen.append(parts[best(rough, among, w.OTHER_POOL if purpose else w.POOL)])
    return np.sort(np.concatenate(chosen))


def _rough(signals: Mapping[w.Signal, Floats | Sparse], weights: Weights, size: int) -> Floats:
    """A cheap score, since it is computed for every node of the corpus."""
    rough = np.zeros(size)
    for signal, column in signals.items():
        at, values = (column.nodes, column.values) if isinstance(column, Sparse) else (..., column)
        if peak := values.max(initial=0):
            rough[at] += values * (max(weights[signal], w.LEAST_WEIGHT) / peak)
    return rough


def _best_of(pool: Ints, scores: Floats, among: Bools, count: int) -> tuple[Ints, Floats]:
    """The best of the pool, each weighted by how near it comes to the very best."""
    at = best(scores, np.flatnonzero(among), count)
    gap = scores[at].max(initial=-np.inf) - scores[at]
    return pool[at], np.square(1 / (1 + gap / w.SEED_GAP))


def _files_of(nodes: Nodes, parts: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Each file with the weight of its first part."""
    files, first = np.unique(nodes.file[parts], return_index=True)
    return files, weights[first]


def _best_parts(nodes: Nodes, found: Sparse) -> Ints:
    of_parts = found.values * is_part(nodes.shape[found.nodes])
    return Sparse(found.nodes, of_parts).best(w.OTHER_POOL).nodes


def _about_seeds(corpus: Corpus, seeds: Ints) -> dict[w.Signal, Sparse]:
    """How well each piece of knowledge, if there is any, matches the names of the seeds."""
    if not len(parts := corpus.parts[Purpose.KNOWLEDGE].nodes):
        return {}
    in_code = seeds[corpus.nodes.purpose[seeds] != Purpose.KNOWLEDGE.value]
    names = (corpus.describe(seed).name for seed in in_code.tolist())
    terms = dict.fromkeys(words.terms(" ".join(names)), 1.0)
    return {w.ABOUT_SEEDS: Sparse(parts, corpus.match(Field.PART_TEXT, terms)[parts])}
