"""An index of one file: the spans in which each term is used."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Ints
from domain.packs.exact import join, spread
from domain.text import words


class Uses(NamedTuple):
    numbers: Mapping[str, int]
    """Of the file's terms."""
    term: Ints
    """For each use, in order of these numbers."""
    span: Ints

    def of(self, terms: Iterable[str]) -> tuple[Ints, Ints]:
        """For each use of any of the terms, that term's index and the span."""
        wanted = np.array([self.numbers.get(term, -1) for term in terms], np.int32)
        index, at = join(wanted, self.term)
        return index, self.span[at]


def uses_in(lines: Sequence[str], span_of_line: Ints) -> Uses:
    by_line = words.tokens_by_line(lines)
    token, vocabulary = _numbered(chain.from_iterable(by_line))
    by_token = list(map(words.terms_of, vocabulary))
    term, numbers = _numbered(chain.from_iterable(by_token))
    sizes = np.fromiter(map(len, by_token), int)
    stops = sizes.cumsum()[token]
    use, at = spread(stops - sizes[token], stops)
    span = span_of_line.repeat(list(map(len, by_line)))[use]
    order = np.argsort(term[at])
    return Uses(numbers, term[at[order]], span[order].astype(np.int32))


def _numbered(texts: Iterable[str]) -> tuple[Ints, Mapping[str, int]]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, texts), np.int32), numbers
