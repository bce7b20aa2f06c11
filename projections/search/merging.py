"""Joining small segments, which take little memory to build, into large ones, which are quick."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from domain.limits import MIB
from domain.packs.corpus import Field, Ints
from domain.packs.exact import distinct, spread
from projections.core.arrays import Arrays, bytes_in, offsets_of, prefixed, under
from projections.search.postings import Postings

SEGMENT_BYTES = 128 * MIB


def merged(segments: Iterable[Arrays]) -> Iterator[Arrays]:
    """The same files in the same order, in fewer segments."""
    group: list[Arrays] = []
    for arrays in segments:
        group.append(arrays)
        if sum(map(bytes_in, group)) >= SEGMENT_BYTES:
            yield _joined(group)
            group = []
    if group:
        yield _joined(group) if group[1:] else group[0]


def _joined(group: Sequence[Arrays]) -> Arrays:
    joined: dict[str, Ints] = {}
    for field in Field:
        postings = _joined_postings([Postings(**under(field, arrays)) for arrays in group])
        joined.update(prefixed(field, postings._asdict()))
    for name in sorted(group[0].keys() - joined.keys()):
        columns = [arrays[name] for arrays in group]
        joined[name] = _offsets(columns) if name.endswith("offsets") else np.concatenate(columns)
    return joined


def _offsets(columns: Sequence[Ints]) -> Ints:
    return offsets_of(np.concatenate(list(map(np.diff, columns))))


def _joined_postings(parts: Sequence[Postings]) -> Postings:
    terms = distinct(np.concatenate([part.terms for part in parts]))
    places = [terms.searchsorted(part.terms) for part in parts]
    sizes = np.zeros(len(terms), np.int64)
    for part, place in zip(parts, places, strict=True):
        sizes[place] += np.diff(part.offsets)
    offsets = offsets_of(sizes)
    rows, times = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint16)
    filled, first_row = offsets[:-1].copy(), 0
    for part, place in zip(parts, places, strict=True):
        _, at = spread(filled[place], stops := filled[place] + np.diff(part.offsets))
        rows[at], times[at], filled[place] = part.rows + first_row, part.times, stops
        first_row += len(part.lengths)
    lengths = np.concatenate([part.lengths for part in parts])
    return Postings(terms, offsets.astype(np.int32), rows, times, lengths)
