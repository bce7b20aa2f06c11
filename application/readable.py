"""Gathering what one participant may read into a corpus. The rest never enters it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application import added_nodes, retirements
from application.setting import Setting
from application.workspace import Reading
from domain import configuration as config
from domain.delivery import INCIDENT
from domain.identity import DEFAULT, short_id
from domain.knowledge import NODE, SOURCE, Node
from domain.pack.candidate import Candidate, cite_node
from domain.pack.corpus import Address
from domain.run_events import Given, MapPin
from domain.succession import PageWatch
from domain.watch import Watch
from projections.catalog import Entry
from projections.corpus import IndexedCorpus
from projections.graph.bridges import Bridge
from projections.library import Library, file_of

_INCIDENT_FIELDS = ("title", "component", "severity", "occurred_at", "status")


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
        pinned = self.pinned if self.has_map else ()
        return tuple(pin for pin in pinned if self.setting.has_repository(pin.repository))

    @cached_property
    def collections(self) -> tuple[str, ...]:
        return self.setting.collections(self.agent)

    @cached_property
    def library(self) -> Library:
        workspace = self.setting.workspace
        today = self.today or workspace.time.date()
        return workspace.derived.libraries.at(*workspace.at, self.maps, self.collections, today)

    def allows(self, item: Candidate) -> bool:
        """Whether the participant may read this now. A source goes by its present collection."""
        if item.source:
            saved = self.setting.workspace.saved(SOURCE, item.source)
            return saved is not None and saved.event.filing.parent in self.collections
        if item.repository:
            return self.setting.has_repository(item.repository)
        if item.kind == "node":
            return any(cite_node(None, id) == item.citation for id in self._entering)
        if item.kind == "edge":
            return any(
                item.citation in bridge.citations
                for bridge in self._bridges
                if not (self._is_hidden(bridge.source) or self._is_hidden(bridge.target))
            )
        return True

    def corpus(self) -> IndexedCorpus:
        workspace = self.setting.workspace
        views = list(self.library.views)
        if added := tuple(file_of(self._nodes[id][0]) for id in sorted(self._entering)):
            views.append(workspace.derived.index.shelf(workspace.scope, "nodes", added))
        vectors = workspace.derived.index.word_vectors
        return IndexedCorpus(views, workspace.blobs, vectors, self._bridges, self._is_hidden)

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

    def watches(self, items: Sequence[Candidate]) -> Iterator[Watch | PageWatch]:
        """What the participant has relied on in being given these items."""
        setting, workspace = self.setting, self.setting.workspace
        yield from setting.worker_watches(setting.worker_of(self.agent))
        if self.agent != DEFAULT:  # an outside agent could yet be made a worker, with less to read
            yield setting.watch(config.WORKER, self.agent)
        for pin in self.maps:
            yield setting.watch(config.REPOSITORY, pin.repository)
            yield setting.attachment_watch(pin.repository)
        for id in sorted({one.source for one in items if one.source}):
            yield setting.watch(SOURCE, id)
            if (saved := workspace.saved(SOURCE, id)) and (name := saved.event.filing.parent):
                yield from setting.collection_watches(name)
        yield from self.node_watches(items)
        wiki = self.library.wiki
        addresses = dict.fromkeys(Address(i.repository, i.source or i.path or "") for i in items)
        pages = filter(None, map(wiki.by_address.get, addresses))
        yield from retirements.watches(setting, self.agent, pages, wiki)

    def node_watches(self, items: Sequence[Candidate]) -> Iterator[Watch]:
        """Of the added nodes and the incidents among them. An edge comes only with its nodes."""
        cited = {item.citation for item in items}
        for id in sorted(self._entering):
            if cite_node(None, id) in cited:
                yield from added_nodes.watches(self.setting, id, self._nodes[id][1])
        for item in items:
            if item.kind == "incident":
                yield self.setting.watch(INCIDENT, item.name, *_INCIDENT_FIELDS)

    def _is_hidden(self, address: Address) -> bool:
        if address.repository is None:
            return address.key in self._nodes and address.key not in self._entering
        return not self.setting.has_repository(address.repository)

    @cached_property
    def _nodes(self) -> dict[str, tuple[Entry, Node]]:
        nodes = self.setting.workspace.all(NODE) if self.has_map else []
        return {entry.id: (entry, node) for entry, node in nodes}

    @cached_property
    def _entering(self) -> set[str]:
        nodes = self._nodes.items()
        return {id for id, (_, node) in nodes if added_nodes.enters(self.setting, node)}

    @cached_property
    def _bridges(self) -> list[Bridge]:
        nodes = self._nodes.items()
        return [bridge for id, (_, node) in nodes for bridge in added_nodes.bridges(id, node)]
