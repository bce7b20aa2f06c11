"""The maps and sources that one reader may read, less the pages that are no longer current."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.context import Query
from application.maps import pin_of
from application.workspace import Reading
from domain.configuration import REPOSITORY
from domain.errors import NotFound
from domain.identity import Id
from domain.knowledge import COLLECTION, SOURCE, serves
from domain.pack.corpus import Address
from domain.run_events import MapPin
from domain.system_map import File, Ref
from domain.wiki.page import Page
from domain.wiki.wiki import Wiki
from projections.catalog import Entry, Filter
from projections.index import Indexed


class Consult(Query, frozen=True, kw_only=True):
    repositories: tuple[Id, ...] | None = None
    """Read only these, and the collections that serve them. By default, everything."""
    refs: dict[Id, Ref] = {}
    """The ref or version to read of a repository. By default, its main branch."""
    today: date | None = None


@dataclass
class Library:
    workspace: Reading
    maps: Sequence[MapPin]
    collections: Sequence[str]
    today: date

    @classmethod
    def of(cls, workspace: Reading, request: Consult) -> "Library":
        """What a caller reads outside any run."""
        names = request.repositories
        if names is None:
            known = [entry.id for entry in workspace.entries(REPOSITORY)]
            if unknown := request.refs.keys() - known:
                raise NotFound("repository", min(unknown))
        collections = sorted(
            entry.id
            for entry in workspace.entries(COLLECTION)
            if names is None or serves(entry.category, names)
        )
        maps = current_maps(workspace, known if names is None else names, request.refs)
        return cls(workspace, maps, collections, request.today or workspace.time.date())

    @cached_property
    def wiki(self) -> Wiki:
        pages, scope = self.workspace.services.pages, self.workspace.scope
        found = [page for pin in self.maps for page in pages.of_repository(scope, pin)]
        for name, entries in self._sources.items():
            kinds = tuple((_file(entry), entry.category or "") for entry in entries)
            found += pages.of_sources(scope, name, kinds)
        return Wiki(found, self.today)

    @cached_property
    def withdrawn(self) -> frozenset[Address]:
        """These sources are not in the views. These files are, since a map is whole."""
        return frozenset(address_of(page) for page in self.wiki.pages if self.wiki.withdrawal(page))

    @cached_property
    def views(self) -> list[Indexed]:
        views = map_views(self.workspace, self.maps)
        gone = {address.key for address in self.withdrawn if address.repository is None}
        for name, entries in self._sources.items():
            views += shelf(
                self.workspace, f"sources/{name}", (e for e in entries if e.id not in gone)
            )
        return views

    def file_at(self, address: Address) -> File:
        """The document of a page that is not withdrawn."""
        return next(self._files_at(address))

    def _files_at(self, address: Address) -> Iterator[File]:
        for one in self.views:
            node = one.view.file_at(address.key) if one.repository == address.repository else None
            if node is not None:
                yield one.view.place_of(node)[0]

    @cached_property
    def _sources(self) -> dict[str, list[Entry]]:
        return {name: self.workspace.entries(SOURCE, Filter(name)) for name in self.collections}


def address_of(page: Page) -> Address:
    return Address(page.repository, page.source or page.path)


def current_maps(
    workspace: Reading, repositories: Iterable[str], refs: Mapping[str, str]
) -> tuple[MapPin, ...]:
    """The newest map of each repository that has one and whose connection is live."""
    live = (name for name in sorted(set(repositories)) if is_live(workspace, name))
    return tuple(filter(None, (pin_of(workspace, name, refs.get(name)) for name in live)))


def is_live(workspace: Reading, repository: str) -> bool:
    connection = workspace.find(REPOSITORY, repository)
    return connection is not None and connection.live


def map_views(workspace: Reading, maps: Sequence[MapPin]) -> list[Indexed]:
    index = workspace.services.index
    return [index.map(workspace.scope, pin.repository, pin.version) for pin in maps]


def shelf(workspace: Reading, name: str, entries: Iterable[Entry]) -> list[Indexed]:
    files = tuple(map(_file, sorted(entries)))
    return [workspace.services.index.shelf(workspace.scope, name, files)] if files else []


def _file(entry: Entry) -> File:
    return File(entry.id, entry.text, entry.facts)
