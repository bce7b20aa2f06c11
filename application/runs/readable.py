"""Gathering what one participant may read into a corpus. The rest never enters it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.core.session import Reading
from application.runs import added_nodes, retirements
from application.runs.run_config import RunConfig
from domain.entities.memory import MEMORY
from domain.entities.source import NODE, SOURCE, Node
from domain.identity import short_id
from domain.packs.candidate import Candidate, cite_node
from domain.packs.corpus import Address
from domain.runs import supersession
from domain.runs.events import Given, MapPin
from domain.runs.succession import PageWatch
from domain.runs.watch import Watch
from projections.graph.linking.added_edges import AddedEdge
from projections.knowledge.pages import Knowledge, file_of
from projections.packs.corpus import IndexedCorpus
from projections.sql.catalog import Entry


def corpus_of(session: Reading, maps: Sequence[MapPin]) -> IndexedCorpus:
    return IndexedCorpus(list(map(session.indexed_map, maps)), session.blobs, session.fitted)


@dataclass
class Readable:
    """What one agent may read under a run's configuration."""

    run_config: RunConfig
    agent: str
    pinned: Sequence[MapPin]
    today: date | None = None
    has_map: bool = True

    @cached_property
    def maps(self) -> tuple[MapPin, ...]:
        """The pinned maps that the run may still read. Access is checked now, not when pinned."""
        pinned = self.pinned if self.has_map else ()
        return tuple(pin for pin in pinned if self.run_config.has_repository(pin.repository))

    @cached_property
    def collections(self) -> tuple[str, ...]:
        return self.run_config.collections(self.agent)

    @cached_property
    def knowledge(self) -> Knowledge:
        session = self.run_config.session
        today = self.today or session.time.date()
        return session.knowledge(self.maps, self.collections, today)

    def allows(self, item: Candidate) -> bool:
        """Whether the participant may read this now. A source goes by its present collection."""
        if item.source:
            saved = self.run_config.session.saved(SOURCE, item.source)
            return saved is not None and saved.event.filing.parent in self.collections
        if item.repository:
            return self.run_config.has_repository(item.repository)
        if item.kind == "node":
            return any(cite_node(None, id) == item.citation for id in self._readable_nodes)
        if item.kind == "edge":
            return any(
                item.citation in edge.citations
                for edge in self._added_edges
                if not (self._is_hidden(edge.source) or self._is_hidden(edge.target))
            )
        return True

    def corpus(self) -> IndexedCorpus:
        session = self.run_config.session
        views = list(self.knowledge.views)
        if added := tuple(file_of(self._nodes[id][0]) for id in sorted(self._readable_nodes)):
            views.append(session.indexed_nodes(added))
        return IndexedCorpus(
            views, session.blobs, session.fitted, self._added_edges, self._is_hidden
        )

    def given(self, items: Sequence[Candidate]) -> Given:
        sources = sorted({item.source for item in items if item.source})
        notes = sorted(item.name for item in items if item.kind == MEMORY.name)
        return Given(
            tuple(item.citation for item in items),
            tuple(self.run_config.session.revision(SOURCE, id) for id in sources),
            {
                short_id(i.repository, i.path): i.blob
                for i in items
                if i.repository and i.path and i.blob
            },
            tuple(self.run_config.session.revision(MEMORY, id) for id in notes),
        )

    def watches(self, items: Sequence[Candidate]) -> Iterator[Watch | PageWatch]:
        """Everything whose change must supersede a run that was given these items."""
        run_config = self.run_config
        yield from supersession.of_agent(run_config, self.agent)
        for pin in self.maps:
            yield from supersession.of_map(run_config, pin.repository)
        for id in sorted({one.source for one in items if one.source}):
            yield from supersession.of_source(run_config, id)
        yield from self.node_watches(items)
        page_set = self.knowledge.page_set
        addresses = dict.fromkeys(Address(i.repository, i.source or i.path or "") for i in items)
        pages = filter(None, map(page_set.by_address.get, addresses))
        yield from retirements.watches(run_config, self.agent, pages, page_set)

    def node_watches(self, items: Sequence[Candidate]) -> Iterator[Watch]:
        """Watch the added nodes and incidents among the items. An edge comes with its nodes."""
        cited = {item.citation for item in items}
        for id in sorted(self._readable_nodes):
            if cite_node(None, id) in cited:
                yield from added_nodes.watches(self.run_config, id, self._nodes[id][1])
        for item in items:
            if item.kind == "incident":
                yield from supersession.of_incident(self.run_config, item.name)

    def _is_hidden(self, address: Address) -> bool:
        if address.repository is None:
            return address.key in self._nodes and address.key not in self._readable_nodes
        return not self.run_config.has_repository(address.repository)

    @cached_property
    def _nodes(self) -> dict[str, tuple[Entry, Node]]:
        nodes = self.run_config.session.all(NODE) if self.has_map else []
        return {entry.id: (entry, node) for entry, node in nodes}

    @cached_property
    def _readable_nodes(self) -> set[str]:
        nodes = self._nodes.items()
        return {id for id, (_, node) in nodes if added_nodes.enters(self.run_config, node)}

    @cached_property
    def _added_edges(self) -> list[AddedEdge]:
        nodes = self._nodes.items()
        return [edge for id, (_, node) in nodes for edge in added_nodes.edges(id, node)]
