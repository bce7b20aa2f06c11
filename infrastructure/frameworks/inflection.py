"""English plurals, as frameworks make them for tables, controllers and parameters."""

import re
from collections.abc import Sequence

_Rules = Sequence[tuple[str, str]]
"""Endings with what replaces them. The first that fits is used."""

_UNCOUNTED = (r"(news|series|species|(?<![a-z])(information|equipment|money|fish|sheep))$", r"\1")
_TO_PLURAL: _Rules = (
    _UNCOUNTED,
    (r"person$", "people"),
    (r"child$", "children"),
    (r"([ti])um$|(?<=[ti])a$", r"\1a"),
    (r"sis$", "ses"),
    (r"(ind|vert)ex$", r"\1ices"),
    (r"quiz$", "quizzes"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(ss|us|alias|x|z|[cs]h)$", r"\1es"),
    (r"s?$", "s"),
)
_TO_SINGULAR: _Rules = (
    _UNCOUNTED,
    (r"people$", "person"),
    (r"children$", "child"),
    (r"(?<=[ti])a$", "um"),
    (r"(analy|diagno|synop|the)ses$", r"\1sis"),
    (r"(ind|vert)ices$", r"\1ex"),
    (r"quizzes$", "quiz"),
    (r"(?<=[lr])ves$", "f"),
    (r"(?<=[^aeiou])(?<!mov)ies$", "y"),
    (r"(ss|status|alias|bus)(es)?$", r"\1"),
    (r"(x|[cs]h|o(?<!sho))es$", r"\1"),
    (r"s$", ""),
)


def plural(word: str) -> str:
    return _inflected(word, _TO_PLURAL)


def singular(word: str) -> str:
    return _inflected(word, _TO_SINGULAR)


def _inflected(word: str, rules: _Rules) -> str:
    for ending, replacement in rules:
        if re.search(ending, word):
            return re.sub(ending, replacement, word, count=1)
    return word
