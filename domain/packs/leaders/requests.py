"""The hop from a client to an endpoint's handler, where a path is written out as text.

The map has such an edge only when the whole path stands in the call. Here it may also lack the
prefix that a base URL supplies, or be reached through a variable or a constant.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from domain.maps.clues import ANY_METHOD
from domain.maps.endpoints import METHODS
from domain.packs.corpus import Corpus, Field, Relation, Shape
from domain.patterns import lazy
from domain.text import words
from domain.text.paths import Purpose

_VERBS = "|".join(METHODS)
_CLIENTS = "ajax|api|axios|beacon|fetch|http|mutation|query|request"
"""What the name of a function that makes a request has in it."""
_CALL = lazy(
    rf"(?:\b(?P<verb>{_VERBS})(?:json|async)*|(?:{_CLIENTS})\w{{0,30}})"
    r"(?:<[^()]{0,80}>)?\((?P<arguments>.{0,300})",
    re.IGNORECASE,
)
_METHOD = lazy(rf"""["']({_VERBS})["']""", re.IGNORECASE)
_PATH = lazy(r"""["'`](?:\$?\{[\w.]+\})?(/?[a-zA-Z][\w{}$:./-]*)(?:["'`?]|$)""")
_JOINED = lazy(r"""/["'`] *\+[^+]*(?:\+ *["'`])?""")
"""A step of a path that is added as a value: `"/users/" + id + "/posts"`."""
_NAME = lazy(r"[A-Za-z_]\w{2,}")
_LONGEST_LINE = 500
_OPTION_LINES = 4
"""How many lines of a call are searched for its method."""
_INDIRECTIONS = 2
_MOST_HOLDERS = 10
"""A constant that more files than this have is not looked up."""
_PREFIX = lazy(r"(?:/(?:api|rest|v\d+)(?=/))+")
_PREFIXES = 3


class Request(NamedTuple):
    handler: int
    method: str
    line: int


class Requests:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._paths_of: dict[tuple[int, str, int], list[str]] = {}

    def made_by(self, node: int) -> Iterator[Request]:
        corpus, file = self._corpus, int(self._corpus.nodes.file[node])
        if not self._prefixes or corpus.nodes.shape[node] == Shape.CLASS:
            return
        text = corpus.text_of(node)
        for at in (line - 1 for line in corpus.own_lines(node)[corpus.comment_lines(node) :]):
            if at < len(text) and (call := _CALL.search(text[at][:_LONGEST_LINE])):
                lines = [line[:_LONGEST_LINE] for line in text[at : at + _OPTION_LINES]]
                option = _METHOD.search(" ".join(lines))
                method = (call["verb"] or (option[1] if option else ANY_METHOD)).upper()
                arguments = call["arguments"] or "".join(lines[1:2])
                for path in self._paths(file, arguments.partition(",")[0], _INDIRECTIONS):
                    for handler in self._handlers(method, path, file):
                        yield Request(handler, method, at + 1)

    def _paths(self, file: int, expression: str, indirections: int) -> list[str]:
        """The paths that an expression spells out, or else those that its names are given."""
        if (written := _PATH.findall(_JOINED.sub("/{value}", expression))) or not indirections:
            return written
        found = []
        for name in dict.fromkeys(_NAME.findall(expression)):
            if (key := (file, name, indirections)) not in self._paths_of:
                self._paths_of[key] = [
                    path
                    for holder, value in self._values(file, name)
                    for path in self._paths(holder, value, indirections - 1)
                    if "/" in path
                ]
            found += self._paths_of[key]
        return found

    def _values(self, file: int, name: str) -> Iterator[tuple[int, str]]:
        """What a name is set to in this file or, if it is a constant, in any but a test."""
        corpus, holders = self._corpus, [file]
        if name.isupper():
            holders = corpus.holders(Field.FILE_TEXT, words.terms_of(name)[-1:])[1].tolist()
        assignment = lazy(rf"""\b{name}["']?\s*(?::?=|:)(?!=)(.*)""")
        for holder in sorted(holders) if len(holders) <= _MOST_HOLDERS else [file]:
            if corpus.nodes.purpose[holder] not in (Purpose.TEST, Purpose.PROSE):
                for line in corpus.text_of(holder):
                    if name in line and (value := assignment.search(line[:_LONGEST_LINE])):
                        yield holder, value[1]

    def _handlers(self, method: str, path: str, file: int) -> Sequence[int]:
        corpus = self._corpus
        for prefix in self._prefixes:
            if len(endpoints := corpus.endpoints(method, f"{prefix}/{path}")):
                steps = corpus.steps(endpoints)
                handlers = steps.node[steps.relation == Relation.HANDLES]
                return sorted(handlers[corpus.nodes.file[handlers] != file].tolist())
        return []

    @cached_property
    def _prefixes(self) -> list[str]:
        """The endpoints' prefixes such as `/api/v1`, and then none. Empty with no endpoints.

        A page and an API may share the rest of a path, and a request is meant for the API.
        """
        endpoints = np.flatnonzero(self._corpus.nodes.shape == Shape.ENDPOINT).tolist()
        paths = (self._corpus.describe(one).name.partition(" ")[2] for one in endpoints)
        counts = Counter(found[0] for path in paths if (found := _PREFIX.match(path)))
        return [*(one for one, _ in counts.most_common(_PREFIXES)), ""] if endpoints else []
