"""The spans of several files in one table, so that they can be measured together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Bools, Corpus, Floats, Ints
from domain.packs.exact import greatest
from domain.packs.excerpts.layout import Kind
from domain.packs.excerpts.spans import Spans


class Sheet(NamedTuple):
    files: Ints
    """The node of each."""
    spans: Sequence[Spans]
    starts: Ints
    """Where each file's spans start."""
    file: Ints
    """For each span, an index into `files`."""
    owner: Ints
    host: Ints
    joins: Bools
    is_tail: Bools
    only_closes: Bools
    first: Ints
    last: Ints
    start_byte: Ints
    stop_byte: Ints

    def holding(self, file: int, lines: Sequence[int]) -> Ints:
        """The spans with these lines of the file at that node."""
        at = self.files.tolist().index(file)
        return np.asarray(self.starts[at] + self.spans[at].holding(np.array(lines, int)))

    def shifted(self, values: Floats, by: int) -> Floats:
        """For each span, the value of the one so many before it in its file."""
        return np.asarray(np.roll(values, by) * (np.roll(self.file, by) == self.file))

    def around(self, values: Floats) -> Floats:
        """For each span, the mean of its own value and those of the three on either side."""
        sums, at = np.append(0, np.rint(values * 1024).cumsum()), np.arange(len(values))
        starts, stops = self.starts[self.file], np.append(self.starts[1:], len(at))[self.file]
        within = sums[np.minimum(at + 4, stops)] - sums[np.maximum(at - 3, starts)]
        return np.asarray(within / (7 * 1024))

    def relative(self, values: Floats) -> Floats:
        """As shares of the greatest in each file."""
        peaks = greatest(self.file, values, len(self.files))
        return np.asarray(values / np.maximum(peaks, 1e-6)[self.file])


def sheet_of(corpus: Corpus, nodes: Sequence[int]) -> Sheet:
    """Of the files at these nodes, none of which may be blank."""
    files, spans = np.array(nodes, int), list(map(corpus.spans, nodes))
    sizes = np.array([len(one.first) for one in spans], int)
    file = np.arange(len(files)).repeat(sizes)

    def column(of_file: Callable[[Spans], Ints | Bools]) -> Ints:
        return np.concatenate([files[:0], *map(of_file, spans)])

    return Sheet(
        files=files,
        spans=spans,
        starts=sizes.cumsum() - sizes,
        file=file,
        owner=files[file] + column(lambda one: one.owner),
        host=files[file] + column(lambda one: one.host),
        joins=column(lambda one: one.joins) > 0,
        is_tail=column(lambda one: one.is_tail) > 0,
        only_closes=column(lambda one: one.kinds[Kind.CLOSING] == 1) > 0,
        first=column(lambda one: one.first),
        last=column(lambda one: one.last),
        start_byte=column(lambda one: one.offsets[one.first - 1]),
        stop_byte=column(lambda one: one.offsets[one.last]),
    )
