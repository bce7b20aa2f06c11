"""The index of a map's history: what each commit said, and which files it touched."""

from collections.abc import Mapping, Sequence

import numpy as np

from domain.maps.version import Commit
from domain.packs.corpus import Changes, Floats
from domain.text import words
from domain.text.paths import Purpose
from projections.core.arrays import Arrays, bytes_in, hashed, locate, prefixed, under
from projections.packs.listing import Listing
from projections.search.bm25 import bm25, extent_of
from projections.search.postings import Postings, PostingsBuilder

_GROWTH = 5
"""How many times larger a history is once it is joined to the files."""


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

    def __init__(self, arrays: Arrays, listing: Listing) -> None:
        self.size_bytes = _GROWTH * bytes_in(arrays)
        self._subjects = Postings(**under("subjects", arrays))
        change, file = locate(arrays["paths"], listing.paths)
        commit = np.repeat(np.arange(len(self)), arrays["size"])[change]
        sources = np.bincount(commit, listing.purposes[file] == Purpose.SOURCE.value)
        self._changes = Changes(
            file=file,
            commit=commit,
            time=arrays["time"][commit],
            is_revert=arrays["is_revert"][commit],
            share=1 / np.maximum(sources, 1)[commit],
        )

    def __len__(self) -> int:
        return len(self._subjects.lengths)

    def changes(self, first_file: int, first_commit: int) -> Changes:
        """With files and commits numbered on from these."""
        changes = self._changes
        if not (first_file or first_commit):
            return changes
        return changes._replace(
            file=changes.file + first_file, commit=changes.commit + first_commit
        )

    def match(self, terms: Mapping[str, float]) -> Floats:
        hits = self._subjects.look_up(hashed(terms))
        lengths = self._subjects.lengths
        return bm25(hits, np.fromiter(terms.values(), float), lengths, extent_of(lengths))
