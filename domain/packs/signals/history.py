"""The signals that come from commits and pull requests."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, time

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Address, Bools, Corpus, Floats, Ints
from domain.packs.exact import best, saturate, total
from domain.packs.query import Query
from domain.packs.scoring import Signals
from domain.packs.signals import mentions
from domain.values import DAY_SECONDS


def of_files(
    corpus: Corpus, query: Query, terms: Mapping[str, float], tests: Ints, weights: Floats
) -> Signals:
    """For each of the corpus's files. `tests` are the best matching ones, each with its weight."""
    changes, size = corpus.changes, len(corpus.files)
    end_of_day = datetime.combine(query.today, time.max, UTC).timestamp()
    age_days = (end_of_day - changes.time) / DAY_SECONDS
    older_days = (changes.time.max(initial=0) - changes.time) / DAY_SECONDS
    churn = total(changes.file, changes.share, size)

    def marked_or(addresses: Collection[Address], holds: Bools) -> Floats:
        marks = mentions.by_file(corpus, mentions.marked(corpus, addresses))
        marks[changes.file[holds & (age_days >= 0)]] = 1
        return marks

    def credit(scores: Floats, count: int) -> Floats:
        """Credit the files of the best matching commits. Older commits count for less."""
        is_chosen = np.zeros(len(scores), bool)
        is_chosen[best(scores, np.flatnonzero(scores > 0), count)] = True
        at = np.flatnonzero(is_chosen.take(changes.commit))
        worth = np.square(scores[changes.commit[at]]) * np.sqrt(changes.share[at])
        years = older_days[at] / 365
        return np.sqrt(total(changes.file[at], worth / (1 + years / w.PRECEDENT_YEARS), size))

    alike, alike_title = corpus.match_commits(terms), corpus.match_commits(query.task.title)
    lately = total(changes.file, changes.share / np.square(1 + older_days / w.BUSY_DAYS), size)
    activity = query.activity
    return {
        w.PRECEDENT: credit(alike, w.PRECEDENT_COMMITS),
        w.PRECEDENT_TITLE: credit(alike_title, w.PRECEDENT_TITLE_COMMITS),
        w.TOPIC: total(changes.file, alike.take(changes.commit) * changes.share, size)
        / (churn + w.HALF_TOPIC),
        w.CHANGES_WITH_TESTS: _changed_with(corpus, corpus.files.searchsorted(tests), weights),
        w.CHURN: saturate(churn, half=w.HALF_CHURN),
        w.BUSY: saturate(lately, half=w.HALF_BUSY),
        w.RECENT: marked_or(activity.recent, age_days <= w.RECENT_DAYS),
        w.TROUBLE: marked_or(activity.troubled, changes.is_revert & (age_days <= w.TROUBLE_DAYS)),
    }


def follows(corpus: Corpus, files: Ints, chances: Floats) -> Floats:
    """The share of each other file's changes that were made along with these."""
    changes = corpus.changes
    churn = total(changes.file, changes.share, len(corpus.files))
    return 2 * _along_with(corpus, files, chances) / (churn + 1)


def _changed_with(corpus: Corpus, files: Ints, weights: Floats) -> Floats:
    """How much each other file has changed along with these. One that always changes says less."""
    times = np.maximum(np.bincount(corpus.changes.file, minlength=len(corpus.files))[files], 1)
    return np.sqrt(_along_with(corpus, files, weights / np.sqrt(times * np.sqrt(times))))


def _along_with(corpus: Corpus, files: Ints, weights: Floats) -> Floats:
    changes, size = corpus.changes, len(corpus.files)
    own = total(files, weights, size).take(changes.file)
    others = total(changes.commit, own, 0).take(changes.commit) - own
    return total(changes.file, others * changes.share, size)
