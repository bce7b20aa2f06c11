"""From a query to the best passages and symbols of a corpus."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from msgspec import UNSET
from msgspec.structs import asdict, replace

from domain.knowledge.search.highlights import Weights
from domain.knowledge.search.query import All, Clause, Not, Parsed, Phrase
from domain.knowledge.search.showing import Shown, show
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
INSIDE_A_WORD = 0.3
"""The share of `TEXT` for having a word of a script without spaces, if only within a longer one."""
DISCOUNTS = {Purpose.TEST: 0.7, Purpose.SAMPLE: 0.8, Purpose.DATA: 0.5}
"""What is left of the score of a match in such a file."""

POOL = 200
"""How many of the best by their words are weighed by meaning too."""
EXTRA_READ = 5
"""How many more than were asked for are read, to see whether their words stand together."""

Scan = Callable[[Sequence[str]], Floats]
"""How often each node has any of some texts. It reads everything, so it is a last resort."""


class Hit(NamedTuple):
    candidate: Candidate
    shown: Shown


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
) -> list[Hit]:
    nodes, terms = corpus.nodes, dict.fromkeys(query.terms, 1.0)
    if terms:
        text, name = (corpus.match(field, terms) for field in (Field.PART_TEXT, Field.PART_NAME))
        if query.literals and (query.condition or _complete(corpus, list(terms), visible) < limit):
            most = text[visible].max(initial=0) or 1
            text = text + INSIDE_A_WORD * most * (scan(query.literals) > 0)
    elif set(words.words(query.sought)) - words.ENGLISH_STOP_WORDS - {"a", "i"}:
        text = name = scan(query.literals)  # such as `a/b:c`, or one Chinese character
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

    def distinct() -> Iterator[tuple[int, Subject, list[int], str]]:
        seen = set()
        for node in best(scores, among if query.condition else pool, len(among)).tolist():
            subject, own = corpus.describe(node), corpus.own_lines(node)
            assert subject.blob
            assert subject.lines
            with_comment = min([subject.lines[0], *own[:1]]), subject.lines[1]
            body = excerpt(read, subject.blob, with_comment)
            if body not in seen and (bounds.certain[node] or query.admits(body)):
                seen.add(body)
                yield node, subject, own, body

    pairs, weights = set(pairwise(query.terms)), _rarities(corpus, list(terms), visible)
    scored = [
        (round(float(scores[node]) + TOGETHER * _together(pairs, body), 3), subject, own)
        for node, subject, own, body in islice(distinct(), limit + EXTRA_READ * bool(pairs))
    ]
    return [
        _hit(subject, score, show(subject, read(subject.blob or ""), own, query, weights))
        for score, subject, own in sorted(scored, key=lambda one: -one[0])[:limit]
    ]


def _complete(corpus: Corpus, terms: list[str], visible: Bools) -> int:
    """How many parts have all of the terms."""
    _, node = corpus.holders(Field.PART_TEXT, terms)
    return int(np.count_nonzero(np.bincount(node[visible[node]]) == len(terms)))


def _rarities(corpus: Corpus, terms: list[str], visible: Bools) -> Weights:
    term, node = corpus.holders(Field.PART_TEXT, terms)
    holders = np.bincount(term[visible[node]], minlength=len(terms))
    return dict(zip(terms, np.log1p(visible.sum() / (1 + holders)).tolist(), strict=True))


def _discounts(purposes: Ints) -> Floats:
    return np.array([DISCOUNTS.get(purpose, 1.0) for purpose in Purpose])[purposes]


def _together(pairs: set[tuple[str, str]], text: str) -> float:
    return len(pairs.intersection(pairwise(words.terms(text)))) / len(pairs) if pairs else 0


def _hit(subject: Subject, score: float, shown: Shown) -> Hit:
    """If the match is in the comment above a symbol, the hit begins there, so that it is cited."""
    assert subject.lines
    if (above := subject.lines[0] - shown.ranges[0][0]) > 0:
        cell = subject.cell
        if cell is not UNSET:
            cell = replace(cell, lines=(cell.lines[0] - above, cell.lines[1]))
        subject = replace(subject, lines=(subject.lines[0] - above, subject.lines[1]), cell=cell)
    candidate = Candidate(
        **asdict(subject),
        score=score,
        reason="matches the query",
        signals={},
        form="signature" if shown.ranges == [subject.signature] != [subject.lines] else "source",
    )
    return Hit(candidate, shown)


def _bounds(corpus: Corpus, clause: Clause | None) -> _Bounds:
    size = len(corpus.nodes.shape)
    if clause is None:
        return _Bounds(np.ones(size, bool), np.ones(size, bool))
    if isinstance(clause, Phrase):
        said = [] if clause.can_be_inside_a_term else words.words(clause.text)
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
