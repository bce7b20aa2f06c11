"""Measuring nodes against a task. Every signal lies roughly between 0 and 1."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, time
from typing import NamedTuple

import numpy as np

from domain import words
from domain.pack import landmarks, mentions
from domain.pack import weights as w
from domain.pack.corpus import Address, Bools, Corpus, Field, Floats, Ints, Nodes, Shape
from domain.pack.exact import best, greatest, saturate
from domain.pack.query import Query
from domain.pack.task import Task
from domain.pack.walk import walk
from domain.pack.weights import Signal
from domain.paths import Purpose

Signals = dict[Signal, Floats]

_DAY_SECONDS = 86_400


class Measures(NamedTuple):
    """The nodes worth scoring, and each one's signals."""

    nodes: Ints
    signals: Signals
    seeds: Ints
    withheld: int = 0


def measure(corpus: Corpus, query: Query) -> Measures:
    """Match the task to find seeds, walk from them, and measure the best of both in full."""
    nodes = corpus.nodes
    of_files, of_parts = _file_matches(corpus, query), _part_matches(corpus, query.task)
    if not _matches_anything(corpus, query.task, of_files | of_parts):
        return Measures(np.zeros(0, int), {}, np.zeros(0, int))
    pointed_at = sum(
        of_files[one] for one in (w.PATH_GIVEN, w.WORKED_ON, w.PATH_MENTIONED, w.PATH_WORDS)
    )
    matched = (score(of_parts) > 0) | (np.asarray(pointed_at)[nodes.file] > 0)
    of_files |= _history(corpus, query) | _purposes(nodes)
    of_parts |= _shapes(nodes)

    scores = score(of_files)[nodes.file] + score(of_parts)
    seeds, seed_weights = _seeds(nodes, scores, matched)
    walked = walk(corpus, seeds, seed_weights)
    of_parts[w.ABOUT_SEEDS] = _about(corpus, seeds)
    of_files[w.FILE_NEAR] = _relative(nodes, walked.from_other_files)
    of_parts[w.NEAR] = _relative(nodes, walked.near)
    of_parts[w.TESTS_SEED] = np.sqrt(walked.by_tests / (walked.by_tests.max() or 1))

    scores = score(of_files)[nodes.file] + score(of_parts)
    pool = best(
        scores, _parts(nodes, matched | (walked.near + of_parts[w.ABOUT_SEEDS] > 0)), w.POOL
    )
    signals = {signal: values[nodes.file[pool]] for signal, values in of_files.items()}
    signals |= {signal: values[pool] for signal, values in of_parts.items()}
    signals[w.MEANING] = np.maximum(corpus.similarity(query.task.gist, pool), 0)
    signals[w.CROWDING] = saturate(_rivals(nodes.file[pool], score(signals)), half=w.CROWD)
    return Measures(pool, signals, seeds, walked.withheld)


def score(signals: Mapping[Signal, Floats]) -> Floats:
    return np.asarray(sum(signal.weight * values for signal, values in signals.items()))


def _file_matches(corpus: Corpus, query: Query) -> Signals:
    nodes, task = corpus.nodes, query.task
    return {
        w.FILE_TITLE: _relative(nodes, corpus.match(Field.FILE_TEXT, task.title)),
        w.FILE_TEXT: _relative(nodes, corpus.match(Field.FILE_TEXT, task.text)),
        w.FILE_NAMES: _relative(nodes, corpus.match(Field.FILE_NAMES, task.text)),
        w.PATH_WORDS: _relative(nodes, corpus.match(Field.PATH_WORDS, _emphasised(task))),
        w.PATH_MENTIONED: mentions.mentioned(corpus, task.paths),
        w.PATH_GIVEN: mentions.given(corpus, query.paths),
        w.WORKED_ON: _marked(corpus, query.activity.worked_on),
    }


def _part_matches(corpus: Corpus, task: Task) -> Signals:
    nodes = corpus.nodes
    named = mentions.named(corpus, task.names)
    return {
        w.TITLE: _relative(nodes, corpus.match(Field.PART_TEXT, task.title)),
        w.TEXT: _relative(nodes, corpus.match(Field.PART_TEXT, task.text)),
        w.NAME_WORDS: _relative(nodes, corpus.match(Field.PART_NAME, _emphasised(task))),
        w.NAMED: named,
        w.NAMED_IN_TITLE: mentions.named(corpus, task.title_names),
        w.OWNER_NAMED: named[nodes.parent],
        w.IN_TRACE: mentions.traced(corpus, task.frames),
        w.QUOTED: mentions.quoted(corpus, task.phrases),
        w.ROUTED: landmarks.handlers(corpus, task.routes),
    }


def _emphasised(task: Task) -> dict[str, float]:
    """The task's terms, with those of the title counted thrice."""
    return {term: weight + 2 * task.title.get(term, 0) for term, weight in task.text.items()}


def _matches_anything(corpus: Corpus, task: Task, signals: Signals) -> bool:
    return any(signals[signal].max(initial=0) >= 0.5 for signal in w.EXACT) or any(
        corpus.coverage(list(terms)) >= w.LEAST_COVERAGE for terms in (task.title, task.text)
    )


def _history(corpus: Corpus, query: Query) -> Signals:
    nodes, changes = corpus.nodes, corpus.changes()
    end_of_day = datetime.combine(query.today, time.max, UTC).timestamp()
    age_days = (end_of_day - changes.time) / _DAY_SECONDS

    def files_where(holds: Bools) -> Floats:
        return greatest(changes.file, (holds & (age_days >= 0)).astype(float), len(nodes.shape))

    reverted = files_where(changes.is_revert & (age_days <= w.TROUBLE_DAYS))
    precedents = corpus.precedents(_emphasised(query.task), w.PRECEDENT_COMMITS)
    return {
        w.PRECEDENT: _relative(nodes, precedents),
        w.RECENT: np.maximum(
            files_where(age_days <= w.RECENT_DAYS), _marked(corpus, query.activity.recent)
        ),
        w.TROUBLE: np.maximum(reverted, _marked(corpus, query.activity.troubled)),
    }


def _marked(corpus: Corpus, addresses: Iterable[Address]) -> Floats:
    marks = np.zeros(len(corpus.nodes.shape))
    marks[corpus.locate(addresses)] = 1
    return marks


def _about(corpus: Corpus, seeds: Ints) -> Floats:
    """How well each piece of knowledge matches the names of the seeds."""
    is_knowledge = corpus.nodes.purpose == Purpose.KNOWLEDGE
    if not is_knowledge.any():
        return np.zeros(len(is_knowledge))
    names = (corpus.describe(seed).name for seed in seeds[~is_knowledge[seeds]].tolist())
    terms = dict.fromkeys(words.terms(" ".join(names)), 1.0)
    scores = corpus.match(Field.PART_TEXT, terms) * is_knowledge
    return np.asarray(scores / (scores.max() or 1))


def _purposes(nodes: Nodes) -> Signals:
    return {
        w.IN_TESTS: 1.0 * (nodes.purpose == Purpose.TEST),
        w.IN_PROSE: 1.0 * (nodes.purpose == Purpose.PROSE),
        w.IN_SAMPLES: 1.0 * (nodes.purpose == Purpose.SAMPLE),
        w.IN_DATA: 1.0 * (nodes.purpose == Purpose.DATA),
        w.IN_OTHER: 1.0 * (nodes.purpose == Purpose.OTHER),
    }


def _shapes(nodes: Nodes) -> Signals:
    length = saturate(nodes.last_line - nodes.first_line, half=20)
    return {
        w.LENGTH: length * (nodes.shape == Shape.FUNCTION),
        w.IS_CLASS: 1.0 * (nodes.shape == Shape.CLASS),
        w.IS_DECLARATION: 1.0 * ((nodes.shape == Shape.TYPE) | (nodes.shape == Shape.VARIABLE)),
        w.IS_PASSAGE: 1.0 * ((nodes.shape == Shape.PASSAGE) & (nodes.purpose != Purpose.KNOWLEDGE)),
    }


def _seeds(nodes: Nodes, scores: Floats, matched: Bools) -> tuple[Ints, Floats]:
    """The best matching parts and their files, each weighted by how near it comes to the best."""
    parts = best(scores, _parts(nodes, matched), w.SEEDS)
    weights = np.square(1 / (1 + (scores[parts].max(initial=-np.inf) - scores[parts]) / 3))
    files, first = np.unique(nodes.file[parts], return_index=True)
    return np.concatenate([parts, files]), np.concatenate([weights, weights[first]])


def _rivals(files: Ints, scores: Floats) -> Ints:
    """For each candidate, how many from the same file come before it."""
    order = np.lexsort((-scores, files))
    rivals = np.empty_like(order)
    rivals[order] = np.arange(len(order)) - np.searchsorted(files[order], files[order])
    return rivals


def _parts(nodes: Nodes, holds: Bools) -> Ints:
    return np.flatnonzero(holds & (nodes.shape != Shape.FILE) & (nodes.shape < Shape.SERVICE))


def _relative(nodes: Nodes, values: Floats) -> Floats:
    """Each value as a share of the best in source code, which tests and docs would drown out."""
    in_source = values.max(initial=0, where=nodes.purpose == Purpose.SOURCE)
    return values / (max(in_source, values.max(initial=0) / w.OUTSIDE_SOURCE) or 1)
