"""Maps and sources read as pages. Each document is read once, until it changes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from typing import TypeVar

from msgspec.structs import replace

from domain.blob import Blobs
from domain.identity import short_id
from domain.knowledge import SOURCE
from domain.log import Scope
from domain.pack.corpus import Address
from domain.run_events import MapPin
from domain.system_map import File
from domain.wiki.page import STATUSES, Page, is_adr
from domain.wiki.wiki import Wiki
from projections.arrays import ArrayCache, packed, unpacked
from projections.catalog import Catalog, Entry, Filter
from projections.documents import documents
from projections.index import WARM_MAPS, WARM_SHELVES, Index, Indexed

T = TypeVar("T")

ReadPage = Callable[[str, str, str, str], Page]
"""Given a document's path, its text, and the kind and title that it was filed under."""

_TYPED = re.compile(rf"^\W?type\W*({'|'.join(STATUSES)})\W*$", re.IGNORECASE | re.MULTILINE)
_FRONT_CHARACTERS = 2000
_OTHER_PROSE = (".markdown", ".mdx", ".rst", ".adoc", ".txt")


@dataclass(frozen=True)
class _Shelved:
    """A collection at a position. It equals the same at any position with the same sources."""

    scope: Scope
    collection: str
    stamp: tuple[int, int]
    position: int = field(compare=False)


@dataclass
class Library:
    """The maps and sources that one reader may read, less the pages that are no longer current."""

    scope: Scope
    maps: Sequence[MapPin]
    wiki: Wiki
    _sources: Mapping[str, Sequence[File]]
    _index: Index

    @cached_property
    def withdrawn(self) -> frozenset[Address]:
        """These files are in the views all the same, since a map is whole. No such source is."""
        return frozenset(page.address for page in self._withdrawn if page.repository)

    @cached_property
    def map_views(self) -> list[Indexed]:
        return [self._index.map(self.scope, pin.repository, pin.version) for pin in self.maps]

    @cached_property
    def views(self) -> list[Indexed]:
        views, gone = list(self.map_views), {page.source for page in self._withdrawn}
        for name, files in self._sources.items():
            if current := tuple(file for file in files if file.path not in gone):
                views.append(self._index.shelf(self.scope, f"sources/{name}", current))
        return views

    def document_of(self, page: Page) -> tuple[Indexed, File]:
        """Where a page that is not withdrawn is indexed."""
        return next(
            (one, one.view.place_of(node)[0])
            for one in self.views
            if one.repository == page.repository
            and (node := one.view.file_at(page.address.key)) is not None
        )

    @cached_property
    def _withdrawn(self) -> list[Page]:
        return list(filter(self.wiki.withdrawal, self.wiki.pages))


class Libraries:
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
        self._warm = lru_cache(WARM_MAPS)(self._library)
        self._warm_sources = lru_cache(WARM_SHELVES)(self._sources)
        self._warm_repository = lru_cache(WARM_MAPS)(self._repository)

    def at(
        self,
        scope: Scope,
        position: int,
        maps: Iterable[MapPin],
        collections: Iterable[str],
        today: date,
    ) -> Library:
        shelves = tuple(
            _Shelved(scope, name, self._catalog.stamp(scope, position, SOURCE.name, name), position)
            for name in collections
        )
        return self._warm(scope, tuple(maps), shelves, today)

    def _library(
        self, scope: Scope, maps: tuple[MapPin, ...], shelves: tuple[_Shelved, ...], today: date
    ) -> Library:
        pages = [page for pin in maps for page in self._warm_repository(scope, pin)]
        sources = {}
        for shelved in shelves:
            sources[shelved.collection], found = self._warm_sources(shelved)
            pages += found
        return Library(scope, maps, Wiki(pages, today), sources, self._index)

    def _sources(self, shelved: _Shelved) -> tuple[list[File], list[Page]]:
        """Each source's document, and its page."""
        scope, only = shelved.scope, Filter(shelved.collection)

        def read(new: Sequence[Entry]) -> Iterator[Page]:
            found = documents(self._blobs(scope), list(map(file_of, new)))
            for (_, text, facts), entry in zip(found, new, strict=True):
                path, kind = facts.path or entry.id, entry.category or ""
                yield replace(self.read_page(path, text, kind, facts.title), source=entry.id)

        entries = sorted(self._catalog.entities(scope, shelved.position, SOURCE.name, only))
        keyed = {f"{entry.id} {entry.facts} {entry.category}": entry for entry in entries}
        lineage = *scope, "sources", shelved.collection
        return list(map(file_of, entries)), remembered(self._cache, lineage, keyed, read)

    def _repository(self, scope: Scope, pin: MapPin) -> list[Page]:
        """Its decision records, and any other file that says that it is a page."""
        name = pin.repository

        def read(new: Sequence[File]) -> Iterator[Page | None]:
            for file, text, _ in documents(self._blobs(scope), new):
                if is_adr(file.path) or _TYPED.search(text, 0, _FRONT_CHARACTERS):
                    page = self.read_page(file.path, text, "", "")
                    yield replace(page, repository=name, project=page.project or name)
                else:
                    yield None

        files = self._index.map(scope, name, pin.version).view.files
        keyed = {f"{file.path} {file.text}": file for file in files if _could_be_page(file.path)}
        return remembered(self._cache, (*scope, "repository", name), keyed, read)


def file_of(entry: Entry) -> File:
    return File(entry.id, entry.text, entry.facts)


def _could_be_page(path: str) -> bool:
    return path.endswith(".md") or (path.endswith(_OTHER_PROSE) and is_adr(path))


def remembered(
    cache: ArrayCache,
    lineage: object,
    keyed: Mapping[str, T],
    read: Callable[[Sequence[T]], Iterable[Page | None]],
) -> list[Page]:
    """The page of each document. One whose key this lineage had last time is not read again."""
    if not keyed:
        return []
    name = f"pages-{short_id(lineage, length=32)}"
    arrays = cache.get(name)
    known = unpacked(arrays["pages"], dict[str, Page | None]) if arrays else {}
    if known.keys() != keyed.keys():
        new = [key for key in keyed if key not in known]
        known |= zip(new, read([keyed[key] for key in new]), strict=True)
        cache.put(name, {"pages": packed({key: known[key] for key in keyed})})
    return [page for key in keyed if (page := known[key])]
