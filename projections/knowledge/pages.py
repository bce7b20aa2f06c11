"""Maps and sources read as pages. Each document is read once, until it changes."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from domain.entities.source import SOURCE
from domain.identity import Hash, short_id
from domain.knowledge.layout import ADR_DIR, RECORD, TYPED_SUFFIX, folder_named_by, is_adr, is_page
from domain.knowledge.page import Page
from domain.knowledge.page_set import PageSet
from domain.log.blob import Blobs
from domain.log.envelope import Scope
from domain.maps.version import File
from domain.packs.corpus import Address
from domain.runs.events import MapPin
from projections.core.arrays import ArrayCache, packed, unpacked
from projections.core.documents import documents
from projections.core.warm import Slot, Weighed
from projections.packs.index import COLLECTION_VERSIONS, MAP_VERSIONS, Index, Indexed, content_of
from projections.sql.catalog import Catalog, CatalogQueries, Entry, Filter

T = TypeVar("T")

ReadPage = Callable[[str, str, str, str], Page]
"""Given a document's path, its text, and the kind and title that it was filed under."""

_BYTES_PER_PAGE = 1500
_PAGE_GROWTH = 2
"""A page in memory takes the bytes above, and this many times its packed size."""


class _Read(NamedTuple):
    """A collection's documents, or none for a repository, and the pages among them."""

    files: Sequence[File]
    pages: Sequence[Page]
    size_bytes: int


class _Listing(NamedTuple):
    collection: str
    files: Sequence[File]
    content: Hash


class _Current(NamedTuple):
    """What stays warm of one reader's knowledge. It holds no view, so that those can be freed."""

    page_set: PageSet
    withdrawn: frozenset[Address]
    sources: Sequence[_Listing]


@dataclass
class Knowledge:
    """The maps and sources that one reader may read, less the pages that are no longer current."""

    scope: Scope
    maps: Sequence[MapPin]
    page_set: PageSet
    withdrawn: frozenset[Address]
    """Files to filter from results, since a map's view is whole. No view has such a source."""
    _sources: Sequence[_Listing]
    _index: Index

    @cached_property
    def map_views(self) -> list[Indexed]:
        return [self._index.map(self.scope, pin.repository, pin.version) for pin in self.maps]

    @cached_property
    def views(self) -> list[Indexed]:
        return self.map_views + [
            self._index.collection(self.scope, f"sources/{one.collection}", one.files, one.content)
            for one in self._sources
        ]

    def document_of(self, page: Page) -> tuple[Indexed, File]:
        """Where a page that is not withdrawn is indexed."""
        return next(
            (one, one.view.place_of(node)[0])
            for one in self.views
            if one.repository == page.repository
            and (node := one.view.file_at(page.address.key)) is not None
        )


class KnowledgeModel:
    def __init__(
        self,
        blobs: Callable[[Scope], Blobs],
        catalog: Catalog,
        index: Index,
        cache: ArrayCache,
        read_page: ReadPage,
    ) -> None:
        self.read_page = read_page
        self._blobs = blobs
        self._catalog = catalog
        self._index = index
        self._cache = cache

    def at(
        self,
        scope: Scope,
        position: int,
        maps: Iterable[MapPin],
        collections: Iterable[str],
        today: date,
    ) -> Knowledge:
        pins = tuple(maps)
        stamps = {
            name: CatalogQueries(self._catalog, scope, position).stamp(SOURCE.name, name)
            for name in collections
        }

        def make() -> Weighed[_Current]:
            repositories = [self._repository(scope, pin) for pin in pins]
            sources = {
                name: self._collection(scope, name, position, stamp)
                for name, stamp in stamps.items()
            }
            return _current(repositories, sources, today)

        slot = Slot(
            ("knowledge", scope, tuple(pin.repository for pin in pins), tuple(stamps)),
            MAP_VERSIONS if pins else COLLECTION_VERSIONS,
        )
        current = self._cache.keep(slot, (pins, tuple(stamps.values()), today), make)
        return Knowledge(
            scope, pins, current.page_set, current.withdrawn, current.sources, self._index
        )

    def _collection(self, scope: Scope, name: str, position: int, stamp: Hashable) -> _Read:
        """Each source's document, and its page."""

        def read(new: Sequence[Entry]) -> Iterator[Page]:
            found = documents(self._blobs(scope), list(map(file_of, new)))
            for (_, text, facts), entry in zip(found, new, strict=True):
                path, kind = facts.path or entry.id, entry.category or ""
                page = self.read_page(path, text, kind, facts.title)
                yield replace(page, source=entry.id, collection=name)

        def make() -> Weighed[_Read]:
            entries = sorted(
                CatalogQueries(self._catalog, scope, position).entities(SOURCE.name, Filter(name))
            )
            keyed = {f"{entry.id} {entry.facts} {entry.category}": entry for entry in entries}
            pages = remembered(self._cache, origin, keyed, read)
            return _weighed(list(map(file_of, entries)), pages)

        origin = *scope, "sources", name
        return self._cache.keep(Slot(origin, COLLECTION_VERSIONS), stamp, make)

    def _repository(self, scope: Scope, pin: MapPin) -> _Read:
        """Its decision records, and any other file that says that it is a page."""
        name = pin.repository

        def read(folders: Sequence[str], new: Sequence[File]) -> Iterator[Page | None]:
            for file, text, _ in documents(self._blobs(scope), new):
                kind = RECORD if is_adr(file.path, folders) else ""
                if kind or is_page(file.path, text):
                    yield self.read_page(file.path, text, kind, "").of_repository(name)
                else:
                    yield None

        def make() -> Weighed[_Read]:
            listing = self._index.map(scope, name, pin.version).view.listing
            files, by_paths = listing.files, listing.by_paths
            pointers = by_paths.of("adr-dirs", None, partial(_adr_dirs, files))
            named = documents(self._blobs(scope), [files[at] for at in pointers])
            folders = [folder_named_by(file.path, text) for file, text, _ in named]
            keyed = {
                f"{files[at].path} {files[at].text} {is_record}": files[at]
                for at, is_record in by_paths.of("pages", folders, lambda: _maybe(files, folders))
            }
            return _weighed((), remembered(self._cache, origin, keyed, partial(read, folders)))

        origin = *scope, "repository", name
        return self._cache.keep(Slot(origin, MAP_VERSIONS), pin.version, make)


def _adr_dirs(files: Sequence[File]) -> list[int]:
    return [at for at, one in enumerate(files) if f"/{one.path}".endswith(f"/{ADR_DIR}")]


def _maybe(files: Sequence[File], folders: Sequence[str]) -> list[tuple[int, bool]]:
    """The files that may be pages, and whether each is a decision record."""
    return [
        (at, is_record)
        for at, one in enumerate(files)
        if (is_record := is_adr(one.path, folders)) or one.path.endswith(TYPED_SUFFIX)
    ]


def _weighed(files: Sequence[File], pages: Sequence[Page]) -> Weighed[_Read]:
    size_bytes = _BYTES_PER_PAGE * (len(pages) + 1) + _PAGE_GROWTH * len(packed(pages))
    return Weighed(_Read(files, pages, size_bytes), size_bytes)


def _current(
    repositories: Sequence[_Read], sources: Mapping[str, _Read], today: date
) -> Weighed[_Current]:
    parts = [*repositories, *sources.values()]
    page_set = PageSet((page for part in parts for page in part.pages), today)
    gone = page_set.withdrawn_sources
    current = _Current(
        page_set=page_set,
        withdrawn=page_set.withdrawn_files,
        sources=[
            _Listing(name, files, content_of(files))
            for name, part in sources.items()
            if (files := [file for file in part.files if file.path not in gone])
        ],
    )
    return Weighed(current, sum((part.size_bytes for part in parts), _BYTES_PER_PAGE))


def file_of(entry: Entry) -> File:
    return File(entry.id, entry.text, entry.facts)


def remembered(
    cache: ArrayCache,
    origin: object,
    keyed: Mapping[str, T],
    read: Callable[[Sequence[T]], Iterable[Page | None]],
) -> list[Page]:
    """The page of each document. One whose key this origin had last time is not read again."""
    if not keyed:
        return []
    name = f"pages-{short_id(origin, length=32)}"
    arrays = cache.get(name)
    known = unpacked(arrays["pages"], dict[str, Page | None]) if arrays else {}
    if known.keys() != keyed.keys():
        new = [key for key in keyed if key not in known]
        known |= zip(new, read([keyed[key] for key in new]), strict=True)
        cache.put(name, {"pages": packed({key: known[key] for key in keyed})})
    return [page for key in keyed if (page := known[key])]
