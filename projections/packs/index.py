"""The search and graph models. A version's arrays are built when they are first asked for."""

import gc
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from domain.identity import Hash, digest, short_id
from domain.limits import MIB
from domain.log.blob import Blobs, from_blob, lines_of
from domain.log.envelope import Scope
from domain.maps.facts import Facts
from domain.maps.version import File, MapVersion, commits_in, files_in
from domain.packs.corpus import Bools, Ints
from domain.packs.excerpts.spans import Spans, cut
from domain.packs.weights import PAGE_ENTRIES
from domain.text.paths import Purpose
from projections.core.arrays import ArrayCache, Arrays, bytes_in, packed, unpacked
from projections.core.documents import read_facts
from projections.core.warm import Slot, Warm, Weighed
from projections.graph.components.table import Section
from projections.graph.linking.links import link
from projections.graph.linking.resolver import Resolvers
from projections.packs import commit_index
from projections.packs.commit_index import Commits
from projections.packs.fitted import Fitted
from projections.packs.generated_docs import GeneratedDocs
from projections.packs.purposes import purposes_of
from projections.packs.view import View, segment_keys, view_arrays
from projections.search import batches
from projections.search.segment import Segment, file_keys

MAP_VERSIONS = 8
"""How many versions of a repository stay warm. Each branch and each older run reads its own."""
COLLECTION_VERSIONS = 3
"""How many versions of a collection stay warm. Most readers want the latest."""
READ_AHEAD = 3

_MOST_FACTS_BYTES = 32 * MIB
_FACTS_BYTES_PER_NODE = 2000
_BYTES_PER_FACT = 250
_MOST_SPANS_BYTES = 64 * MIB
_SPANS_BYTES_PER_NODE = 3000
_SPANS_BYTES_PER_BYTE = 9
_HISTORY_GROWTH = 5
"""How many times larger a history is once it is joined to a view's files."""

Progress = Callable[[str, int, int], None]
"""Told the name of a step, how much of it is done, and how much there is."""
Workers = Callable[[Callable[[batches.Batch], Arrays], Iterable[batches.Batch]], Iterator[Arrays]]
"""Does what `map` does, perhaps in other processes."""


def unobserved(step: str, done: int, total: int) -> None:
    """A `Progress` that reports nothing."""


class Indexed(NamedTuple):
    """A repository's map or, with no repository, a collection of sources or added nodes."""

    repository: str | None
    view: View
    commits: Commits
    facts: Callable[[Hash | None], Facts]
    spans: Callable[[File], Spans]
    sections: Callable[[int], Sequence[Section]]
    """The generated page of a module or a service, in the short form that packs use."""


class Index:
    def __init__(
        self,
        blobs: Callable[[Scope], Blobs],
        cache: ArrayCache,
        resolvers: Resolvers,
        fitted: Fitted,
        progress: Progress = unobserved,
        workers: Workers = map,
        erased: Container[Hash] = (),
    ) -> None:
        self.fitted = fitted
        self._blobs = blobs
        self._cache = cache
        self._resolvers = resolvers
        self._progress = progress
        self._workers = workers
        self._erased = erased

    def map(self, scope: Scope, repository: str, version: Hash) -> Indexed:
        slot = Slot(("map", scope, repository), MAP_VERSIONS)
        return self._cache.keep(slot, version, partial(self._map, scope, repository, version))

    def collection(
        self, scope: Scope, name: str, files: Sequence[File], content: Hash | None = None
    ) -> Indexed:
        """Documents from outside any repository, in the order of their ids.

        A caller that has kept their `content_of` saves the time of hashing them again.
        """
        slot = Slot(("collection", scope, name), COLLECTION_VERSIONS)
        content = content or content_of(files)
        return self._cache.keep(
            slot, content, partial(self._collection, scope, name, content, files)
        )

    def _map(self, scope: Scope, repository: str, version: Hash) -> Weighed[Indexed]:
        blobs = self._blobs(scope)
        root = from_blob(blobs, version, MapVersion)
        view = self._view(
            scope,
            repository,
            root.files,
            lambda: files_in(blobs, root.files),
            partial(purposes_of, blobs),
        )
        key = _key("commits", scope, root.history)
        if (history := self._cache.get(key)) is None:
            self._cache.put(key, history := commit_index.index(commits_in(blobs, root.history)))
        return self._indexed(scope, repository, view, history)

    def _collection(
        self, scope: Scope, name: str, content: Hash, files: Sequence[File]
    ) -> Weighed[Indexed]:
        view = self._view(
            scope,
            f"collection/{name}",
            content,
            lambda: files,
            lambda listed, _: [Purpose.KNOWLEDGE] * len(listed),
        )
        return self._indexed(scope, None, view, commit_index.index([]))

    def _indexed(
        self, scope: Scope, name: str | None, view: View, history: Arrays
    ) -> Weighed[Indexed]:
        """Add caches of facts, spans and generated pages to a view. They are dropped with it."""
        blobs = self._blobs(scope)
        facts_bytes = min(_FACTS_BYTES_PER_NODE * len(view), _MOST_FACTS_BYTES)
        spans_bytes = min(_SPANS_BYTES_PER_NODE * len(view), _MOST_SPANS_BYTES)
        facts = partial(_warm_facts, Warm(facts_bytes), blobs)
        pages = GeneratedDocs(view, facts, partial(lines_of, blobs), PAGE_ENTRIES, summaries=False)
        return Weighed(
            Indexed(
                repository=name,
                view=view,
                commits=Commits(history, view),
                facts=facts,
                spans=partial(_warm_spans, Warm(spans_bytes), blobs, facts),
                sections=cache(pages.sections),
            ),
            view.size_bytes + facts_bytes + spans_bytes + _HISTORY_GROWTH * bytes_in(history),
        )

    def _view(
        self,
        scope: Scope,
        series: str,
        content: object,
        listing: Callable[[], Sequence[File]],
        purposes: Callable[[Sequence[File], View | None], list[Purpose]],
    ) -> View:
        """The cached view of a listing, or else a new one that reuses the latest of its series."""
        key, pointer = _key("view", scope, content), _key("latest", scope, series)
        if (view := self._load(key)) is not None:
            return view
        latest = self._cache.get(pointer)
        earlier = self._load(unpacked(latest["view"], str)) if latest else None
        files = [file for file in listing() if file.text and file.text not in self._erased]
        reusable = None if earlier is None else (earlier.files, earlier.links)
        kept, new = _split_reusable(files, earlier.segments if earlier else ())
        # Read some batches before linking takes the interpreter, or the workers would sit idle.
        unread = batches.batches(self._blobs(scope), new)
        jobs = chain(list(islice(unread, READ_AHEAD)), unread)
        with ThreadPoolExecutor(1) as aside:  # this thread mostly waits for the workers
            links = aside.submit(link, self._blobs(scope), self._resolvers, files, reusable)
            segments = kept + [self._store(scope, one) for one in self._index(jobs, len(new))]
            self._progress("Linking", 0, 1)
        arrays = view_arrays(files, purposes(files, earlier), segments, links.result())
        self._cache.put(key, arrays)
        self._cache.put(pointer, {"view": packed(key)})
        self._progress("Linking", 1, 1)
        # Linking leaves cycles that hold the whole listing, too few to cause a collection.
        gc.collect(generation=1)
        return View(arrays, segments)

    def _load(self, key: str) -> View | None:
        if (arrays := self._cache.get(key)) is None:
            return None
        parts = {key: self._cache.get(key) for key in segment_keys(arrays)}
        segments = [Segment(key, part) for key, part in parts.items() if part]
        return View(arrays, segments) if len(segments) == len(parts) else None

    def _index(self, jobs: Iterable[batches.Batch], files: int) -> Iterator[Arrays]:
        done = 0
        self._progress("Indexing", done, files)
        for arrays in self._workers(batches.index, jobs):
            done += len(arrays["files"])
            self._progress("Indexing", done, files)
            yield arrays

    def _store(self, scope: Scope, arrays: Arrays) -> Segment:
        key = _key("segment", scope, digest(arrays["files"].tobytes()))
        self._cache.put(key, arrays)
        return Segment(key, self._cache.get(key) or arrays)  # if mapped, it frees the heap


def content_of(files: Sequence[File]) -> Hash:
    return digest(packed(files).tobytes())


def _warm_facts(warm: Warm, blobs: Blobs, hash: Hash | None) -> Facts:
    def read() -> Weighed[Facts]:
        facts = read_facts(blobs, hash)
        count = sum(map(len, (facts.parts, facts.references, facts.imports, facts.clues)))
        return Weighed(facts, _BYTES_PER_FACT * (count + 4))

    return warm.keep(Slot(hash), None, read)


def _warm_spans(
    warm: Warm, blobs: Blobs, facts: Callable[[Hash | None], Facts], file: File
) -> Spans:
    def read() -> Weighed[Spans]:
        spans = cut(lines_of(blobs, file.text or ""), facts(file.facts))
        return Weighed(spans, _SPANS_BYTES_PER_BYTE * int(spans.offsets[-1]))

    return warm.keep(Slot((file.text, file.facts)), None, read)


def _key(kind: str, scope: Scope, content: object) -> str:
    return f"{kind}-{short_id(*scope, content, length=32)}"


def _split_reusable(
    files: Sequence[File], earlier: Sequence[Segment]
) -> tuple[list[Segment], list[File]]:
    """The earlier segments that are worth keeping, and the files that they lack."""
    keys = file_keys(files)
    kept = [one for one in earlier if 2 * np.isin(one.files, keys).sum() >= len(one.files)]
    missing = _not_in(kept, keys)
    # Small segments are folded into the new one, so that their number grows only slowly.
    while kept and len(kept[-1].files) <= missing.sum() < len(keys) / 4:
        kept.pop()
        missing = _not_in(kept, keys)
    return kept, [files[number] for number in np.flatnonzero(missing).tolist()]


def _not_in(segments: Sequence[Segment], keys: Ints) -> Bools:
    return ~np.isin(keys, np.concatenate([keys[:0], *(one.files for one in segments)]))
