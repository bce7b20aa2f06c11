"""Building the views of one repository or collection, each from the one before, and caching them.

A view that differs little from one that is cached whole is cached as that difference, from which
it is put together again.
"""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from domain.identity import digest, short_id
from domain.log.blob import Blobs
from domain.log.envelope import Scope
from domain.maps.version import File, FileRow, as_files
from domain.packs.corpus import Bools, Ints
from domain.packs.exact import distinct
from projections.core.arrays import (
    ArrayCache,
    Arrays,
    bytes_in,
    locate,
    packed,
    prefixed,
    under,
    unpacked,
)
from projections.graph.linking.links import Links, link
from projections.graph.linking.resolved_clues import EVERY_FILE
from projections.graph.linking.resolver import Resolvers
from projections.packs.listing import NO_FILES, Purposes, listing_of
from projections.packs.view import Origin, View, listing_in, view_arrays
from projections.search import batches, merging
from projections.search.segment import Segment

SMALL_BYTES = 400_000
"""A view this small is cached whole, and so is one that differs by more than this."""
READ_AHEAD = 10

Progress = Callable[[str, int, int], None]
"""Told the name of a step, how much of it is done, and how much there is."""
Workers = Callable[[Callable[[batches.Batch], Arrays], Iterable[batches.Batch]], Iterator[Arrays]]
"""Does what `map` does, perhaps in other processes."""


def key_of(kind: str, scope: Scope, content: object) -> str:
    return f"{kind}-{short_id(*scope, content, length=32)}"


@dataclass(frozen=True, kw_only=True)
class Views:
    scope: Scope
    series: str
    blobs: Blobs
    purposes: Purposes
    cache: ArrayCache
    resolvers: Resolvers
    workers: Workers
    progress: Progress

    def view(self, content: object, files: Callable[[], list[File]], earlier: View | None) -> View:
        """The cached view, or else a new one. That reuses `earlier` or the latest in the cache."""
        key = key_of("view", self.scope, content)
        pointer = key_of("latest", self.scope, self.series)
        if (view := self._load(key)) is not None:
            return view
        if earlier is None and (latest := self.cache.get(pointer)):
            earlier = self._load(unpacked(latest["view"], str))
        view = self._build(key, files(), earlier)
        self.cache.put(pointer, {"view": packed(key)})
        return view

    def _build(self, key: str, files: list[File], earlier: View | None) -> View:
        listing = listing_of(files, self.purposes, NO_FILES if earlier is None else earlier.listing)
        kept, lacking = _reusable(listing.keys, () if earlier is None else earlier.segments)
        new = [files[number] for number in np.flatnonzero(lacking).tolist()]
        small = _take_small(kept, len(new), len(files))
        # Read some batches before linking takes the interpreter, or the workers would sit idle.
        unread = batches.batches(self.blobs, new)
        jobs = chain(list(islice(unread, READ_AHEAD)), unread)
        reusable = None if earlier is None else (earlier.files, earlier.links)
        with ThreadPoolExecutor(1) as aside:  # this thread mostly waits for the workers
            linking = aside.submit(link, self.blobs, self.resolvers, files, reusable)
            fresh = merging.merged(chain(small, self._index(jobs, len(new))))
            segments = [*kept, *map(self._stored, fresh)]
            self.progress("Linking", 0, 1)
        links, relinked = linking.result()
        arrays = view_arrays(listing, segments, links)
        origin, cached = Origin(key, np.zeros(0, int)), None
        if earlier is not None and relinked is not None and bytes_in(arrays) > SMALL_BYTES:
            since = Origin(
                earlier.origin.key, distinct(np.append(earlier.origin.relinked, relinked))
            )
            if bytes_in(difference := _difference(since, files, links)) <= SMALL_BYTES:
                origin, cached = since, difference
        else:  # linking leaves cycles that hold the whole listing, too few to cause a collection
            gc.collect(generation=1)
        cached = cached or {**arrays, "files": packed(files)}
        self.cache.put(key, {**cached, "segments": packed([one.key for one in segments])})
        self.progress("Linking", 1, 1)
        return View(arrays, segments, listing, origin)

    def _load(self, key: str) -> View | None:
        if (cached := self.cache.get(key)) is None:
            return None
        parts = {one: self.cache.get(one) for one in unpacked(cached["segments"], list[str])}
        segments = [Segment(one, part) for one, part in parts.items() if part]
        files = _files_in(cached)
        if len(segments) < len(parts):
            return None
        if "origin" not in cached:
            return View(cached, segments, listing_in(cached, files), Origin(key, np.zeros(0, int)))
        origin = Origin(unpacked(cached["origin"], str), cached["relinked"])
        if (whole := self.cache.get(origin.key)) is None or "origin" in whole:
            return None
        before = listing_in(whole, _files_in(whole))
        changed = {file.path: file for file in files}
        files = [changed.get(file.path, file) for file in before.files]
        fresh = Links(**under("links", cached))
        links = Links(**under("links", whole)).replaced(origin.relinked, fresh)
        listing = listing_of(files, self.purposes, before)
        return View(view_arrays(listing, segments, links), segments, listing, origin)

    def _index(self, jobs: Iterable[batches.Batch], files: int) -> Iterator[Arrays]:
        done = 0
        self.progress("Indexing", done, files)
        for arrays in self.workers(batches.index, jobs):
            done += len(arrays["files"])
            self.progress("Indexing", done, files)
            yield arrays

    def _stored(self, arrays: Arrays) -> Segment:
        key = key_of("segment", self.scope, digest(arrays["files"].tobytes()))
        self.cache.put(key, arrays)
        return Segment(key, self.cache.get(key) or arrays)  # if mapped, it frees the heap


def _files_in(cached: Arrays) -> list[File]:
    return as_files(unpacked(cached["files"], list[FileRow]))


def _difference(origin: Origin, files: Sequence[File], links: Links) -> Arrays:
    return {
        "origin": packed(origin.key),
        "relinked": origin.relinked,
        "files": packed([files[at] for at in origin.relinked.tolist() if at != EVERY_FILE]),
        **prefixed("links", links.of(origin.relinked)._asdict()),
    }


def _reusable(keys: Ints, earlier: Sequence[Segment]) -> tuple[list[Segment], Bools]:
    """The earlier segments that are worth keeping, and which of the files they lack."""
    kept = [one for one in earlier if 2 * len(locate(one.files, keys)[0]) >= len(one.files)]
    missing = np.ones(len(keys), bool)
    missing[locate(keys, np.concatenate([keys[:0], *(one.files for one in kept)]))[0]] = False
    return kept, missing


def _take_small(segments: list[Segment], new_files: int, files: int) -> list[Arrays]:
    """Remove the last few, to be merged with the new one. So their number grows only slowly."""
    taken: list[Arrays] = []
    while segments and len(segments[-1].files) <= new_files < files / 4:
        new_files += len(segments[-1].files)
        taken.insert(0, segments.pop().arrays)
    return taken
