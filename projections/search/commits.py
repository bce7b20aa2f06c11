"""The index of a map's history: what each commit said, and which files it touched."""

from collections.abc import Mapping, Sequence

import numpy as np

from domain import words
from domain.pack.corpus import Changes, Floats, Ints
from domain.pack.exact import best, total
from domain.system_map import Commit
from projections.arrays import Arrays, hashed, locate, prefixed, under
from projections.search.bm25 import bm25
from projections.search.postings import Postings, PostingsBuilder


def index(commits: Sequence[Commit]) -> Arrays:
    subjects = PostingsBuilder(words.terms_of)
    for row, commit in enumerate(commits):
        subjects.add(row, words.tokens(commit.subject))
    return {
        **prefixed("subjects", subjects.build(len(commits))._asdict()),
        "time": np.array([commit.time for commit in commits], np.int64),
        "is_revert": np.array([commit.is_revert for commit in commits], bool),
        "size": np.array([len(commit.files) for commit in commits], np.int32),
        "paths": hashed(path for commit in commits for path in commit.files),
    }


class Commits:
    """A history, joined to the files that one version still has."""

    def __init__(self, arrays: Arrays, paths: Ints, file_nodes: Ints) -> None:
        self._subjects = Postings(**under("subjects", arrays))
        self._size = arrays["size"]
        change, file = locate(arrays["paths"], paths)
        self._commit = np.repeat(np.arange(len(self._size)), self._size)[change]
        self.changes = Changes(
            file_nodes[file], arrays["time"][self._commit], arrays["is_revert"][self._commit]
        )

    def precedents(self, terms: Mapping[str, float], count: int, nodes: int) -> Floats:
        """Each of the best matching commits shares its score among the files it touched."""
        hits = self._subjects.look_up(hashed(terms))
        scores = bm25(hits, np.fromiter(terms.values(), float), self._subjects.lengths)
        chosen = best(scores, np.flatnonzero(scores), count)
        credit = np.zeros(len(scores))
        credit[chosen] = np.square(scores[chosen]) / np.sqrt(np.maximum(self._size[chosen], 1))
        return np.sqrt(total(self.changes.file, credit[self._commit], nodes))
