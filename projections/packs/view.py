"""One set of files, ready to query: its nodes, its edges, and where their rows lie in segments."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from domain.maps.version import File
from domain.packs.corpus import Bools, Field, Floats, Ints, Nodes, Parts, Shape, Standing, is_part
from domain.packs.exact import spread
from domain.text.paths import Purpose
from projections.core.arrays import (
    Arrays,
    bytes_in,
    locate,
    offsets_of,
    packed,
    prefixed,
    under,
    unpacked,
)
from projections.core.latest import Latest
from projections.graph.components.component import Component
from projections.graph.components.detect import detect_components, numbered
from projections.graph.components.table import ComponentTable
from projections.graph.linking.edges import Edges, connect
from projections.graph.linking.links import Links
from projections.packs.listing import Listing
from projections.search.bm25 import Extent, extent_of
from projections.search.meaning import Topics
from projections.search.postings import Hits
from projections.search.segment import Rows, Segment

HIDDEN = -1
"""The node of a segment's row that this view does not show."""

# The most that is computed from a view and kept with it: its listing, its component table, its
# generated pages and its keyed graph, rustworkx's part included.
_BYTES_PER_BUNDLE = 64_000
_BYTES_PER_FILE = 700
_BYTES_PER_NODE = 850
_BYTES_PER_EDGE = 280


class Origin(NamedTuple):
    """The view that is cached whole, and the files in which this one may differ from it."""

    key: str
    relinked: Ints


class View:
    """Nodes are numbered by path, each file before its parts, however the segments are laid out.

    The components come last, and have no rows.
    """

    def __init__(
        self, arrays: Arrays, segments: Sequence[Segment], listing: Listing, origin: Origin
    ) -> None:
        self.segments = segments
        self.listing = listing
        self.files = listing.files
        self.origin = origin
        self.nodes = Nodes(**under("nodes", arrays))
        self.edges = Edges(**under("edges", arrays))
        self.links = Links(**under("links", arrays))
        self.paths: Ints = arrays["paths"]
        self.file_nodes: Ints = arrays["file_nodes"]
        self._arrays = arrays
        self._node_of_row = [arrays[f"node_of_row.{segment.key}"] for segment in segments]
        self._lengths: dict[Field, Ints] = {}
        self._extents: dict[Field, Extent] = {}

    def __len__(self) -> int:
        return len(self.nodes.shape)

    @property
    def size_bytes(self) -> int:
        """An estimate. A segment that other views share is counted in each."""
        bundles = [self._arrays, *(segment.arrays for segment in self.segments)]
        return (
            sum(bytes_in(arrays) + _BYTES_PER_BUNDLE for arrays in bundles)
            + _BYTES_PER_FILE * len(self.file_nodes)
            + _BYTES_PER_NODE * len(self)
            + _BYTES_PER_EDGE * len(self.edges.source)
        )

    @cached_property
    def component_table(self) -> ComponentTable:
        components = unpacked(self._arrays["components"], list[Component])
        return ComponentTable(components, len(self) - len(components), self.listing.folders)

    @cached_property
    def degrees(self) -> Ints:
        return np.diff(self.edges.offsets)

    @cached_property
    def standing(self) -> Standing:
        nodes, (folders, folder) = self.nodes, self.listing.folders
        is_source = nodes.purpose == Purpose.SOURCE.value
        user, used = nodes.file[self.edges.source], nodes.file[self.edges.target]
        uses = np.bincount(used, is_source[user] & (user != used), len(self))
        _, top = np.unique([one.partition("/")[0] for one in folders], return_inverse=True)
        return Standing(
            uses=uses[self.file_nodes].astype(float),
            folder=_sizes_of_groups(folder, is_source[self.file_nodes]),
            tree=_sizes_of_groups(top[folder], is_source[self.file_nodes]),
        )

    @cached_property
    def parts(self) -> dict[Purpose, Parts]:
        shapes, purposes = self.nodes.shape, self.nodes.purpose
        file, are_parts = np.cumsum(shapes == Shape.FILE.value) - 1, is_part(shapes)
        found = (np.flatnonzero(are_parts & (purposes == one.value)) for one in Purpose)
        return {one: Parts(nodes, file[nodes]) for one, nodes in zip(Purpose, found, strict=True)}

    def place_of(self, node: int) -> tuple[File, int]:
        """A node's file, and its index among that file's parts."""
        file = self.nodes.file.item(node)
        return self.files[self.file_nodes.searchsorted(file)], node - file - 1

    def file_at(self, path: str) -> int | None:
        at = bisect_left(self.files, path, key=lambda file: file.path)
        found = at < len(self.files) and self.files[at].path == path
        return int(self.file_nodes[at]) if found else None

    def look_up(self, field: Field, terms: Ints) -> list[Hits]:
        found = []
        for segment, node_of_row in zip(self.segments, self._node_of_row, strict=True):
            term, row, times = segment.postings[field].look_up(terms)
            node = node_of_row.take(row).astype(np.intp)  # or each use as an index converts it
            shown = node != HIDDEN if node.min(initial=0) == HIDDEN else slice(None)
            found.append(Hits(term[shown], node[shown], times[shown]))
        return found

    def extent(self, field: Field) -> Extent:
        if field not in self._extents:
            self._extents[field] = extent_of(self.lengths(field))
        return self._extents[field]

    def lengths(self, field: Field) -> Ints:
        if field not in self._lengths:
            columns = [segment.postings[field].lengths for segment in self.segments]
            self._lengths[field] = _gather(columns, self._node_of_row, len(self), np.int32)
        return self._lengths[field]

    def topics(self, nodes: Ints) -> Iterator[tuple[Ints, Topics]]:
        """For each segment: which of the nodes are in it, and what they are about."""
        segment_of, rows = self._arrays["segment"][nodes], self._arrays["row"][nodes]
        for number, segment in enumerate(self.segments):
            terms, offsets = segment.topics
            at = np.flatnonzero(segment_of == number)
            starts, stops = offsets[rows[at]], offsets[rows[at] + 1]
            yield at, Topics(terms[spread(starts, stops)[1]], offsets_of(stops - starts))


def listing_in(arrays: Arrays, files: list[File]) -> Listing:
    purposes = arrays["nodes.purpose"][arrays["file_nodes"]]
    return Listing(files, arrays["keys"], arrays["paths"], purposes, Latest())


def view_arrays(listing: Listing, segments: Sequence[Segment], links: Links) -> Arrays:
    """The arrays of a view of some files, each of which must be in one of the segments."""
    files, keys, hashed_paths, purposes, by_paths = listing
    segment_of, first_row, sizes = np.zeros((3, len(files)), np.int64)
    for number, segment in enumerate(segments):
        file, at = locate(keys, segment.files)
        segment_of[file], first_row[file] = number, segment.offsets[at]
        sizes[file] = segment.offsets[at + 1] - segment.offsets[at]
    file, row = spread(first_row, first_row + sizes)
    file_nodes = offsets_of(sizes)[:-1]

    node_of_row = [np.full(len(segment.rows.shape), HIDDEN, np.int32) for segment in segments]
    for number, mapping in enumerate(node_of_row):
        here = np.flatnonzero(segment_of[file] == number)
        mapping[row[here]] = here
    rows = Rows._make(
        _gather([segment.rows[column] for segment in segments], node_of_row, len(row), np.int64)
        for column in range(len(Rows._fields))
    )
    detected = by_paths.of(
        "components",
        links.packed_clues.tobytes(),
        lambda: detect_components([one.path for one in files], purposes.tolist(), links.clues),
    )
    components, component_edges = numbered(detected, offsets_of(sizes))
    themselves = len(row) + np.arange(len(components))

    def column(of_rows: Ints, of_components: ArrayLike, dtype: type) -> Ints:
        return np.concatenate([of_rows, np.broadcast_to(of_components, len(components))]).astype(
            dtype
        )

    nodes = Nodes(
        shape=column(rows.shape, [one.shape for one in components], np.int8),
        purpose=column(purposes[file], Purpose.OTHER, np.int8),
        file=column(file_nodes[file], themselves, np.int64),
        parent=column(np.arange(len(row)) - rows.parent, themselves, np.int64),
        first_line=column(rows.first_line, 0, np.int32),
        last_line=column(rows.last_line, 0, np.int32),
    )
    return {
        "keys": keys,
        "paths": hashed_paths,
        "components": packed(components),
        "file_nodes": file_nodes,
        "segment": column(segment_of[file], HIDDEN, np.int16),
        "row": column(row, 0, np.int32),
        **prefixed("node_of_row", dict(zip((s.key for s in segments), node_of_row, strict=True))),
        **prefixed("nodes", nodes._asdict()),
        **prefixed("links", links._asdict()),
        **prefixed("edges", connect(links, component_edges, nodes, file_nodes)._asdict()),
    }


def _sizes_of_groups(group: Ints, counts: Bools) -> Floats:
    """For each member, how many in its group count, as a share of the most in any."""
    sizes = np.bincount(group, counts)
    return np.asarray(sizes[group] / sizes.max(initial=1))


def _gather(columns: Sequence[Ints], node_of_row: Sequence[Ints], size: int, dtype: type) -> Ints:
    """One column of every segment, rearranged by node."""
    gathered: Ints = np.zeros(size + 1, dtype)  # hidden rows land in the spare last place
    for column, nodes in zip(columns, node_of_row, strict=True):
        gathered[nodes] = column
    return gathered[:size]
