"""What a file's past says of it."""

from collections.abc import Mapping
from datetime import UTC, datetime, time

import numpy as np

from domain.pack import mentions
from domain.pack import weights as w
from domain.pack.corpus import Bools, Changes, Corpus, Floats, Ints
from domain.pack.exact import best, saturate, total
from domain.pack.query import Query
from domain.pack.scoring import Signals
from domain.paths import Purpose

_DAY_SECONDS = 86_400


def of_files(
    corpus: Corpus, query: Query, terms: Mapping[str, float], tests: Ints, weights: Floats
) -> Signals:
    """`tests` are the test files that match the task best, each with its weight."""
    changes, size = corpus.changes(), len(corpus.nodes.shape)
    end_of_day = datetime.combine(query.today, time.max, UTC).timestamp()
    age_days = (end_of_day - changes.time) / _DAY_SECONDS
    is_source = corpus.nodes.purpose[changes.file] == Purpose.SOURCE
    # A commit says less of any one file the more source files it touched.
    share = 1 / np.maximum(np.bincount(changes.commit, is_source), 1)[changes.commit]
    churn = total(changes.file, share, size)

    def marked_or(marks: Floats, holds: Bools) -> Floats:
        marks[changes.file[holds & (age_days >= 0)]] = 1
        return marks

    def credit(by_commit: Floats) -> Floats:
        return np.sqrt(total(changes.file, by_commit[changes.commit] * np.sqrt(share), size))

    alike = corpus.match_commits(terms)
    alike_title = corpus.match_commits(query.task.title)
    return {
        w.PRECEDENT: credit(_closest(alike, w.PRECEDENT_COMMITS)),
        w.PRECEDENT_TITLE: credit(_closest(alike_title, 10)),
        w.TOPIC: total(changes.file, alike_title[changes.commit] * share, size) / (churn + 5),
        w.TOPIC2: total(changes.file, alike[changes.commit] * share, size) / (churn + 5),
        w.CHANGES_WITH_TESTS: _changed_with(changes, share, tests, weights, size),
        w.CHURN: saturate(churn, half=20),
        w.RECENT: marked_or(
            mentions.marked(corpus, query.activity.recent), age_days <= w.RECENT_DAYS
        ),
        w.TROUBLE: marked_or(
            mentions.marked(corpus, query.activity.troubled),
            changes.is_revert & (age_days <= w.TROUBLE_DAYS),
        ),
    }


def _closest(scores: Floats, count: int) -> Floats:
    chosen = best(scores, np.flatnonzero(scores), count)
    return total(chosen, np.square(scores[chosen]), len(scores))


def _changed_with(
    changes: Changes, share: Floats, files: Ints, weights: Floats, size: int
) -> Floats:
    """How much each other file has changed along with these. One that always changes says less."""
    times = np.maximum(np.bincount(changes.file, minlength=size)[files], 1)
    own = total(files, weights / np.sqrt(times * np.sqrt(times)), size)[changes.file]
    others = total(changes.commit, own, 0)[changes.commit] - own
    return np.sqrt(total(changes.file, others * share, size))
