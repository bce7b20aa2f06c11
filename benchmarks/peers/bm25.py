"""`bm25s` with its defaults over source files, and no tests or samples.

It ranks files, so what it shows is the best files whole, until the budget is spent.
"""

import re
from collections import Counter
from functools import cache
from itertools import chain

import bm25s
from bm25s.stopwords import STOPWORDS_EN

from application.packs.evaluation import DEPTHS, Answer, Case
from benchmarks.peers.budget import within_budget
from domain.limits import Limits
from domain.text.paths import Purpose, purpose_of
from infrastructure.repository.git import Git
from infrastructure.repository.revision import Revision

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z\d]+|[a-z\d]{2,}")
_ANY_OTHER_WORD = "*"


class Bm25:
    def __init__(self, clone: Git) -> None:
        self._clone = clone
        self._words: dict[tuple[str, str | None], Counter[str]] = {}

    def __call__(self, case: Case) -> Answer:
        revision = Revision(self._clone, case.base_commit, Limits())
        files, query = self._files(revision), _words(case.text)
        if not (files and query):
            return []
        retriever = bm25s.BM25()
        retriever.index([_abridged(one, set(query)) for one in files.values()], show_progress=False)
        scores = dict(zip(files, retriever.get_scores(query), strict=True))
        best = sorted(files, key=lambda path: -scores[path])[: max(DEPTHS)]
        texts = {path: text.encode() for path, text in revision.read(best)}
        whole = [(path, (1, text.count(b"\n") + 1)) for path, text in texts.items()]
        return within_budget(whole, texts.__getitem__)

    def _files(self, revision: Revision) -> dict[str, Counter[str]]:
        """The words of each file. Only what changed since the last case is read."""
        stamps = {
            one.path: one.stamp
            for one in revision.entries()
            if not one.reason and purpose_of(one.path) == Purpose.SOURCE
        }
        unread = [path for path, stamp in stamps.items() if (path, stamp) not in self._words]
        for path, text in revision.read(unread):
            self._words[path, stamps[path]] = Counter(_words(f"{path} {text}"))
        self._words = {key: self._words[key] for key in stamps.items()}
        return {path: words for (path, _), words in self._words.items()}


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_of, re.findall(r"\w+", text))))


@cache
def _words_of(identifier: str) -> list[str]:
    """Its words and, if it has several, itself as well."""
    words = _WORD.findall(identifier)
    whole = [identifier] if len(words) > 1 else []
    return [word for word in map(str.lower, (*words, *whole)) if word not in STOPWORDS_EN]


def _abridged(words: Counter[str], query: set[str]) -> list[str]:
    """A text that BM25 scores the same for this query, and that is far quicker to index."""
    kept = [word for word in query & words.keys() for _ in range(words[word])]
    return kept + [_ANY_OTHER_WORD] * (words.total() - len(kept))
