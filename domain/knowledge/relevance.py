"""How well a page matches a task's words and paths."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from domain.knowledge.page import Page
from domain.text import words
from domain.text.paths import stem_of

SUBJECT_POINTS = 3
"""A term in a page's title, tags or summary is worth this many in its text."""
TERMS_PER_POINT = 4
"""A page matches with a point for every so many terms of the task's title, or of all of it."""
OUTSIDE_TITLE = 0.4
"""The weight of a term that is in the task, but not on its first line."""
PATH_WEIGHT = 20.0
USUAL_TERMS = 200
"""A term counts for less in a text that has more different ones than this."""
SHOWN_WORDS = 5

_FILLER = frozenset(
    words.terms(
        """add after all allow any app before bug change create each every fix get implement issue
        lib like make need new now one only out src support task test up update use want work"""
    )
)
"""Words that any task or path might have, whatever it is about."""


class Fit(NamedTuple):
    matches: bool
    score: float
    words: tuple[str, ...]
    """The task's most distinctive words among those that the page has."""
    paths: tuple[str, ...]
    """Those of the given paths that the page speaks of."""


class Topic:
    """What a task is about."""

    def __init__(self, task: str, paths: Sequence[str]) -> None:
        self._paths = paths
        self._title = _spellings(task.strip().partition("\n")[0]).keys()
        self._text = _spellings(task)
        self._of_paths = _spellings(" ".join(map(stem_of, paths)))
        self._spelled = self._of_paths | self._text
        self._tokens = _spaced(task)

    def names(self, name: str) -> bool:
        """Whether the task has the whole of a name, such as a project's."""
        return _spaced(name) in self._tokens and bool(_spellings(name))

    def triggers(self, trigger: str) -> tuple[str, ...]:
        """The words that set a trigger off: any in the task's title, or half of the trigger's."""
        terms = _spellings(trigger).keys()
        shared = terms & self._text.keys()
        is_met = shared & self._title or 2 * len(shared) >= len(terms)
        return self._shown(sorted(shared)) if is_met else ()

    def fits(self, pages: Sequence[Page]) -> list[Fit]:
        wanted = frozenset(self._spelled)
        held = [
            dict.fromkeys(wanted.intersection(page.text_terms.split()), 1)
            | dict.fromkeys(wanted.intersection(page.subject_terms.split()), SUBJECT_POINTS)
            for page in pages
        ]
        holders = Counter(term for points in held for term in points)
        weights = {
            term: math.log(1 + len(pages) / count) * (1 if term in self._title else OUTSIDE_TITLE)
            for term, count in holders.items()
        }
        return [self._fit(page, points, weights) for page, points in zip(pages, held, strict=True)]

    def _fit(self, page: Page, points: dict[str, int], weights: dict[str, float]) -> Fit:
        paths = tuple(path for path in self._paths if _is_among(path, page.code_paths))
        if not (points or paths):
            return Fit(matches=False, score=0, words=(), paths=())
        in_text = min(1.0, math.sqrt(USUAL_TERMS / (1 + page.text_terms.count(" "))))
        worth = {term: weights[term] * (n if n > 1 else in_text) for term, n in points.items()}
        return Fit(
            matches=bool(paths)
            or any(_covers(points, terms) for terms in (self._title, self._text))
            or any(points.get(term) == SUBJECT_POINTS for term in self._of_paths),
            score=round(math.fsum(worth.values()) + PATH_WEIGHT * len(paths), 6),
            words=self._shown(sorted(worth, key=lambda term: (-worth[term], term))),
            paths=paths,
        )

    def _shown(self, terms: Iterable[str]) -> tuple[str, ...]:
        return tuple(
            sorted(list(dict.fromkeys(map(self._spelled.__getitem__, terms)))[:SHOWN_WORDS])
        )


def telling_terms(task: str) -> list[str]:
    return list(_spellings(task))


def _spellings(text: str) -> dict[str, str]:
    """Each term that is not filler, with the word that it first came from."""
    spelled: dict[str, str] = {}
    for token in words.tokens(text):
        for term in words.terms_of(token):
            if term not in _FILLER:
                spelled.setdefault(term, token.lower() if term.isascii() else term)
    return spelled


def _spaced(text: str) -> str:
    return f" {' '.join(words.words(text.casefold()))} "


def _covers(points: dict[str, int], terms: Collection[str]) -> bool:
    earned = sum(count for term, count in points.items() if term in terms)
    return earned > 0 and earned * TERMS_PER_POINT >= len(terms)


def _is_among(path: str, mentions: Iterable[str]) -> bool:
    """Whether a mention is this path, a folder above it, something in it, or its tail."""
    given = f"/{path.strip('/')}/"
    return any(f"/{one}/" in given or f"/{one}/".startswith(given) for one in mentions)
