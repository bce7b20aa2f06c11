"""Gathering what one participant may read into a corpus. The rest never enters it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.map_refs import is_live
from application.setting import Setting
from application.workspace import Reading
from domain import configuration as config
from domain.identity import DEFAULT, short_id
from domain.knowledge import COLLECTION, NODE, SOURCE, Node
from domain.pack.candidate import Candidate, cite_node
from domain.pack.corpus import Address, Relation
from domain.run_events import Given, MapPin
from domain.watch import Watch
from projections.catalog import Entry
from projections.corpus import IndexedCorpus
from projections.graph.bridges import Bridge
from projections.library import Library, file_of

_RELATIONS = {relation.label: relation for relation in Relation}


def corpus_of(workspace: Reading, maps: Sequence[MapPin]) -> IndexedCorpus:
    index = workspace.derived.index
    views = [index.map(workspace.scope, pin.repository, pin.version) for pin in maps]
    return IndexedCorpus(views, workspace.blobs, index.word_vectors)


@dataclass
class Readable:
    setting: Setting
    agent: str
    pinned: Sequence[MapPin]
    today: date | None = None
    has_map: bool = True

    @cached_property
    def maps(self) -> tuple[MapPin, ...]:
        """A pin keeps a version, and no right to it."""
        return tuple(
            pin for pin in self.pinned if self.has_map and self.has_repository(pin.repository)
        )

    @cached_property
    def collections(self) -> tuple[str, ...]:
        return self.setting.collections(self.agent)

    @cached_property
    def library(self) -> Library:
        workspace = self.setting.workspace
        today = self.today or workspace.time.date()
        return workspace.derived.libraries.at(*workspace.at, self.maps, self.collections, today)

    def has_repository(self, name: str) -> bool:
        return name in self.setting.workflow.repositories and is_live(self.setting.workspace, name)

    def allows(self, item: Candidate) -> bool:
        """Whether the participant may read this now. A source goes by its present collection."""
        if item.source:
            saved = self.setting.workspace.saved(SOURCE, item.source)
            return saved is not None and saved.event.filing.parent in self.collections
        if item.kind == "node":
            return any(cite_node(None, entry.id) == item.citation for entry, _ in self._entering)
        return item.repository is None or self.has_repository(item.repository)

    def corpus(self) -> IndexedCorpus:
        workspace = self.setting.workspace
        views = list(self.library.views)
        if added := tuple(map(file_of, sorted(entry for entry, _ in self._entering))):
            views.append(workspace.derived.index.shelf(workspace.scope, "nodes", added))
        refused = {entry.id for entry, _ in self._nodes} - {entry.id for entry, _ in self._entering}

        def is_hidden(address: Address) -> bool:
            if address.repository is None:
                return address.key in refused
            return not self.has_repository(address.repository)

        bridges = [
            Bridge(
                Address(None, entry.id),
                _RELATIONS[edge.relation],
                Address(edge.repository, edge.key),
            )
            for entry, node in self._nodes
            for edge in node.edges
        ]
        vectors = workspace.derived.index.word_vectors
        return IndexedCorpus(views, workspace.blobs, vectors, bridges, is_hidden)

    def given(self, items: Sequence[Candidate]) -> Given:
        sources = sorted({item.source for item in items if item.source})
        return Given(
            tuple(item.citation for item in items),
            tuple(self.setting.workspace.revision(SOURCE, id) for id in sources),
            {
                short_id(i.repository, i.path): i.blob
                for i in items
                if i.repository and i.path and i.blob
            },
        )

    def watches(self, candidates: Sequence[Candidate]) -> Iterator[Watch]:
        """What the participant has relied on in being given the admitted candidates."""
        setting, workspace = self.setting, self.setting.workspace
        yield from setting.worker_watches(setting.worker_of(self.agent))
        if self.agent != DEFAULT:  # an outside agent could yet be made a worker, with less to read
            yield setting.watch(config.WORKER, self.agent)
        for pin in self.maps:
            yield setting.watch(config.REPOSITORY, pin.repository)
            yield setting.attachment_watch(pin.repository)
        for id in sorted({one.source for one in candidates if one.source and one.form}):
            yield setting.watch(SOURCE, id)
            if (saved := workspace.saved(SOURCE, id)) and (name := saved.event.filing.parent):
                yield setting.watch(COLLECTION, name, "repository")
                if served := workspace.get(COLLECTION, name).repository:
                    yield setting.attachment_watch(served)
        cited = {one.citation for one in candidates}
        for entry, node in self._entering:
            if node.product_link and cite_node(None, entry.id) in cited:
                yield setting.watch(config.PRODUCT_LINK, node.product_link)

    @cached_property
    def _nodes(self) -> list[tuple[Entry, Node]]:
        return self.setting.workspace.all(NODE) if self.has_map else []

    @cached_property
    def _entering(self) -> list[tuple[Entry, Node]]:
        workspace, factory = self.setting.workspace, self.setting.workflow.factory
        links = {node.product_link for _, node in self._nodes if node.product_link}
        active = {
            id for id in links if (one := workspace.find(config.PRODUCT_LINK, id)) and one.active
        }
        return [
            (entry, node)
            for entry, node in self._nodes
            if node.stands_for_factory in (None, factory)
            and node.stands_for_workspace in (None, workspace.scope.workspace)
            and node.product_link in (None, *active)
        ]
