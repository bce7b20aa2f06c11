"""From a query to the best passages and symbols of a corpus."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from domain.knowledge.search.query import All, Clause, Not, Parsed, Phrase
from domain.packs.block import Reader, excerpt
from domain.packs.candidate import Candidate, Subject
from domain.packs.corpus import Bools, Corpus, Field, Floats, Ints, is_part
from domain.packs.exact import best
from domain.text import words
from domain.text.paths import Purpose

# Each signal is a share of the best that any candidate has, times its weight.
TEXT = 1.0
NAME = 0.35
FILE = 0.35
MEANING = 0.5
TOGETHER = 0.4
"""For having the query's words next to each other, as the query has them."""
DISCOUNTS = {Purpose.TEST: 0.7, Purpose.SAMPLE: 0.8, Purpose.DATA: 0.5}
"""What is left of the score of a match in such a file."""

POOL = 200
"""How many of the best by their words are weighed by meaning too."""
EXTRA_READ = 5
"""How many more than were asked for are read, to see whether their words stand together."""
RESULT_LINES = 60
"""A longer symbol is shown by its signature."""

Scan = Callable[[str], Floats]
"""How often each node's text has a piece of text. It reads everything, so it is a last resort."""


class _Bounds(NamedTuple):
    """What the index can tell of a clause. It knows which words a node has, but not their order."""

    certain: Bools
    possible: Bools


def find(
    corpus: Corpus,
    query: Parsed,
    limit: int,
    visible: Bools,
    read: Reader,
    scan: Scan,
) -> list[Candidate]:
    nodes, terms = corpus.nodes, dict.fromkeys(query.terms, 1.0)
    if terms:
        text, name = (corpus.match(field, terms) for field in (Field.PART_TEXT, Field.PART_NAME))
    elif set(words.words(query.sought)) - words.STOP_WORDS - {"a", "i"}:
        text = name = scan(query.literal)  # such as `a/b:c`, or one Chinese character
    else:
        return []
    bounds = _bounds(corpus, query.condition)
    among = np.flatnonzero((text + name > 0) & is_part(nodes.shape) & visible & bounds.possible)
    in_file = corpus.match(Field.FILE_TEXT, terms)[nodes.file]
    scores = sum(
        weight * values / (values[among].max(initial=0) or 1)
        for weight, values in ((TEXT, text), (NAME, name), (FILE, in_file))
    ) * _discounts(nodes.purpose)
    pool = best(scores, among, POOL)
    scores[pool] += MEANING * np.maximum(corpus.similarity(words.words(query.sought), pool), 0)

    def distinct() -> Iterator[tuple[int, Subject, str]]:
        seen = set()
        for node in best(scores, among if query.condition else pool, len(among)).tolist():
            subject = corpus.describe(node)
            body = (
                excerpt(read, subject.blob, subject.lines) if subject.blob and subject.lines else ""
            )
            if body not in seen and (bounds.certain[node] or query.admits(body)):
                seen.add(body)
                yield node, subject, body

    pairs = set(pairwise(query.terms))
    hits = [
        _hit(subject, float(scores[node]) + TOGETHER * _together(pairs, body))
        for node, subject, body in islice(distinct(), limit + EXTRA_READ * bool(pairs))
    ]
    return sorted(hits, key=lambda hit: -hit.score)[:limit]


def _discounts(purposes: Ints) -> Floats:
    return np.array([DISCOUNTS.get(purpose, 1.0) for purpose in Purpose])[purposes]


def _together(pairs: set[tuple[str, str]], text: str) -> float:
    return len(pairs.intersection(pairwise(words.terms(text)))) / len(pairs) if pairs else 0


def _hit(subject: Subject, score: float) -> Candidate:
    is_long = subject.lines and subject.lines[1] - subject.lines[0] >= RESULT_LINES
    return Candidate(
        **asdict(subject),
        score=round(score, 3),
        reason="matches the query",
        signals={},
        form="signature" if is_long and subject.signature else "source",
    )


def _bounds(corpus: Corpus, clause: Clause | None) -> _Bounds:
    size = len(corpus.nodes.shape)
    if clause is None:
        return _Bounds(np.ones(size, bool), np.ones(size, bool))
    if isinstance(clause, Phrase):
        said = [] if clause.is_character else words.words(clause.text)
        terms = sorted({term for word in said for term in words.terms_of(word)[:1]})
        _, holders = corpus.holders(Field.PART_TEXT, terms)
        possible = np.bincount(holders, minlength=size) == len(terms)
        return _Bounds(possible & (len(said) == len(terms) == 1), possible)
    if isinstance(clause, Not):
        inner = _bounds(corpus, clause.clause)
        return _Bounds(~inner.possible, ~inner.certain)
    join = np.logical_and if isinstance(clause, All) else np.logical_or
    return reduce(
        lambda left, right: _Bounds(*map(join, left, right)),
        (_bounds(corpus, inner) for inner in clause.clauses),
    )
