"""The search and graph models. A version's arrays are built when they are first asked for."""

from collections.abc import Callable, Container, Sequence
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from domain.identity import Hash, digest
from domain.limits import MIB
from domain.log.blob import Blobs, from_blob, lines_of
from domain.log.envelope import Scope
from domain.maps.facts import Facts
from domain.maps.version import File, MapVersion, commits_in, files_in
from domain.packs.excerpts.spans import Spans, cut
from domain.packs.weights import PAGE_ENTRIES
from projections.core.arrays import ArrayCache, packed
from projections.core.documents import read_facts
from projections.core.warm import Slot, Warm, Weighed
from projections.graph.components.table import Section
from projections.graph.linking.resolver import Resolvers
from projections.packs import commit_index
from projections.packs.commit_index import Commits
from projections.packs.fitted import Fitted
from projections.packs.generated_docs import GeneratedDocs
from projections.packs.listing import Purposes, purposes_in_collection, purposes_in_repository
from projections.packs.view import View
from projections.packs.views import Progress, Views, Workers, key_of

__all__ = ["Index", "Indexed", "Progress", "content_of", "unobserved"]

MAP_VERSIONS = 8
"""How many versions of a repository stay warm. Each branch and each older run reads its own."""
COLLECTION_VERSIONS = 3
"""How many versions of a collection stay warm. Most readers want the latest."""

_MOST_FACTS_BYTES = 32 * MIB
_FACTS_BYTES_PER_NODE = 2000
_BYTES_PER_FACT = 250
_BYTES_PER_LINE = 60
_MOST_SPANS_BYTES = 64 * MIB
_SPANS_BYTES_PER_NODE = 3000
_SPANS_BYTES_PER_BYTE = 9


def unobserved(step: str, done: int, total: int) -> None:
    """A `Progress` that reports nothing."""


class Indexed(NamedTuple):
    """A repository's map or, with no repository, a collection of sources or added nodes."""

    repository: str | None
    view: View
    commits: Commits
    facts: Callable[[Hash | None], Facts]
    lines: Callable[[Hash], list[str]]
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
        self._latest: WeakValueDictionary[tuple[Scope, str], View] = WeakValueDictionary()
        self._shared: WeakValueDictionary[object, Warm] = WeakValueDictionary()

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
            partial(purposes_in_repository, blobs),
        )

        def commits() -> Commits:
            key = key_of("commits", scope, root.history)
            if (history := self._cache.get(key)) is None:
                self._cache.put(key, history := commit_index.index(commits_in(blobs, root.history)))
            return Commits(history, view.listing)

        joined = view.listing.by_paths.of("commits", root.history, commits)
        return self._indexed(scope, repository, view, joined)

    def _collection(
        self, scope: Scope, name: str, content: Hash, files: Sequence[File]
    ) -> Weighed[Indexed]:
        view = self._view(
            scope,
            f"collection/{name}",
            content,
            lambda: files,
            purposes_in_collection,
        )
        return self._indexed(scope, None, view, Commits(commit_index.index([]), view.listing))

    def _indexed(
        self, scope: Scope, name: str | None, view: View, commits: Commits
    ) -> Weighed[Indexed]:
        """Add caches to a view. Versions share those of files, which go with the last of them."""
        blobs, nodes = self._blobs(scope), 2 ** len(view).bit_length() // 2
        facts_bytes = min(_FACTS_BYTES_PER_NODE * nodes, _MOST_FACTS_BYTES)
        spans_bytes = min(_SPANS_BYTES_PER_NODE * nodes, _MOST_SPANS_BYTES)

        def shared(kind: str, limit_bytes: int) -> Warm:
            return self._shared.setdefault((scope, name, kind, limit_bytes), Warm(limit_bytes))

        facts = partial(_warm_facts, shared("facts", facts_bytes), blobs)
        lines = partial(_warm_lines, shared("lines", facts_bytes), blobs)
        pages = GeneratedDocs(view, facts, lines, PAGE_ENTRIES, summaries=False)
        return Weighed(
            Indexed(
                repository=name,
                view=view,
                commits=commits,
                facts=facts,
                lines=lines,
                spans=partial(_warm_spans, shared("spans", spans_bytes), lines, facts),
                sections=cache(pages.sections),
            ),
            view.size_bytes + 2 * facts_bytes + spans_bytes + commits.size_bytes,
        )

    def _view(
        self,
        scope: Scope,
        series: str,
        content: object,
        files: Callable[[], Sequence[File]],
        purposes: Purposes,
    ) -> View:
        views = Views(
            scope=scope,
            series=series,
            blobs=self._blobs(scope),
            purposes=purposes,
            cache=self._cache,
            resolvers=self._resolvers,
            workers=self._workers,
            progress=self._progress,
        )
        view = self._latest[scope, series] = views.view(
            content,
            lambda: [file for file in files() if file.text and file.text not in self._erased],
            self._latest.get((scope, series)),
        )
        return view


def content_of(files: Sequence[File]) -> Hash:
    return digest(packed(files).tobytes())


def _warm_facts(warm: Warm, blobs: Blobs, hash: Hash | None) -> Facts:
    def read() -> Weighed[Facts]:
        facts = read_facts(blobs, hash)
        count = sum(map(len, (facts.parts, facts.references, facts.imports, facts.clues)))
        return Weighed(facts, _BYTES_PER_FACT * (count + 4))

    return warm.keep(Slot(hash), None, read)


def _warm_lines(warm: Warm, blobs: Blobs, hash: Hash) -> list[str]:
    def read() -> Weighed[list[str]]:
        lines = lines_of(blobs, hash)
        return Weighed(lines, _BYTES_PER_LINE * len(lines) + 2 * sum(map(len, lines)))

    return warm.keep(Slot(hash), None, read)


def _warm_spans(
    warm: Warm,
    lines: Callable[[Hash], list[str]],
    facts: Callable[[Hash | None], Facts],
    file: File,
) -> Spans:
    def read() -> Weighed[Spans]:
        spans = cut(lines(file.text or ""), facts(file.facts))
        return Weighed(spans, _SPANS_BYTES_PER_BYTE * int(spans.offsets[-1]))

    return warm.keep(Slot((file.text, file.facts)), None, read)
