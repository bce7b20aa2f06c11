"""Maps, sources and added nodes read as one corpus, which is what the pack rule queries."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from domain.identity import Hash
from domain.log.blob import Blob, Blobs, lines_of
from domain.maps.facts import Lines
from domain.packs.candidate import Subject
from domain.packs.corpus import (
    Address,
    Changes,
    Field,
    Floats,
    Ints,
    Nodes,
    Parts,
    Relation,
    Shape,
    Standing,
    Steps,
)
from domain.packs.excerpts.spans import Spans
from domain.text.paths import Purpose, normal
from domain.text.words import stems
from projections.core.arrays import hashed, offsets_of
from projections.graph.components.table import NOWHERE
from projections.graph.linking.added_edges import AddedEdge, AddedEdges
from projections.packs.fitted import Fitted
from projections.packs.index import Indexed
from projections.packs.subjects import (
    describe_component,
    describe_edge,
    describe_node,
    describe_section,
    kind_of,
    with_cell,
)
from projections.search.bm25 import K1, WHOLE_FILE_K1, Extent, bm25
from projections.search.postings import Hits

Table = TypeVar("Table", Nodes, Hits, Steps, Changes, Parts, Standing)

_KINDS = np.array([[kind_of(shape, purpose) for purpose in Purpose] for shape in Shape], object)


class IndexedCorpus:
    """Each map's nodes and edges are numbered on from those of the map before it."""

    def __init__(
        self,
        maps: Sequence[Indexed],
        blobs: Blobs,
        fitted: Fitted,
        added_edges: Sequence[AddedEdge] = (),
        hidden: Callable[[Address], bool] = lambda _: False,
    ) -> None:
        self._texts: dict[Hash, list[str]] = {}
        self._looked_up: dict[tuple[str, ...], Hits] = {}
        self._described: dict[int, Subject] = {}
        self._blobs = blobs
        self._generated: dict[Hash, Blob] = {}
        self._maps = maps
        self._word_table = fitted.words
        self.models = fitted.models
        self._first_node = offsets_of([len(one.view) for one in maps]).tolist()
        self._first_file = offsets_of([len(one.view.file_nodes) for one in maps]).tolist()
        self._first_edge = offsets_of([len(one.view.edges.source) for one in maps]).tolist()
        self.nodes = _stacked(Nodes, [_moved(one.view.nodes, at) for one, at in self._placed()])
        self._added_edges = (
            AddedEdges(added_edges, self._find, hidden, self._first_node[-1])
            if added_edges
            else None
        )
        self.files = _joined([one.view.file_nodes + first for one, first in self._placed()])
        self.degrees = _joined([one.view.degrees for one in maps])
        if self._added_edges:
            self.degrees = self.degrees + np.diff(self._added_edges.edges.offsets)

    @cached_property
    def standing(self) -> Standing:
        return _stacked(Standing, [one.view.standing for one in self._maps])

    @cached_property
    def parts(self) -> dict[Purpose, Parts]:
        firsts = list(zip(self._maps, self._first_node, self._first_file, strict=False))

        def moved(parts: Parts, node: int, file: int) -> Parts:
            return Parts(parts.nodes + node, parts.files + file) if node else parts

        return {
            purpose: _stacked(Parts, [moved(one.view.parts[purpose], *at) for one, *at in firsts])
            for purpose in Purpose
        }

    def path_of(self, node: int) -> str:
        one, local = self._owner(self._first_node, node)
        return one.view.place_of(local)[0].path

    def match(self, field: Field, terms: Mapping[str, float]) -> Floats:
        weights = np.fromiter(terms.values(), float)
        k1 = WHOLE_FILE_K1 if field == Field.FILE_TEXT else K1
        extents = [one.view.extent(field) for one in self._maps]
        extent = Extent(sum(one.rows for one in extents), sum(one.terms for one in extents))
        return bm25(self._hits(field, list(terms)), weights, self._lengths(field), extent, k1)

    def holders(self, field: Field, terms: Sequence[str]) -> tuple[Ints, Ints]:
        return self._hits(field, terms)[:2]

    def similarity(self, words: Sequence[str], nodes: Ints) -> Floats:
        query, similarity = hashed(stems(words)), np.zeros(len(nodes))
        for number, at, local in self._split(nodes):
            for among, topics in self._maps[number].view.topics(local):
                similarity[at[among]] = self._word_table.cosines(query, topics)
        return similarity

    def steps(self, nodes: Ints) -> Steps:
        tables = []
        if self._added_edges:
            added = self._added_edges.edges.steps(nodes)
            tables.append(added._replace(edge=added.edge + self._first_edge[-1]))
        for number, at, local in self._split(nodes):
            steps = self._maps[number].view.edges.steps(local)
            node, edge = (
                steps.node + self._first_node[number],
                steps.edge + self._first_edge[number],
            )
            tables.append(steps._replace(origin=at[steps.origin], node=node, edge=edge))
        return _stacked(Steps, tables)

    def withheld(self, nodes: Ints) -> int:
        return self._added_edges.withheld(nodes) if self._added_edges else 0

    def locate(self, addresses: Iterable[Address]) -> Ints:
        return np.array([node for node in map(self._find, addresses) if node is not None], int)

    def within(self, component: str) -> Ints:
        component = normal(component)
        of_services = [
            first + one.view.file_nodes[one.view.component_table.holds(node)]
            for one, first in self._placed()
            for node, service in one.view.component_table.of_shape(Shape.SERVICE).items()
            if component in (service.key, service.name, *service.aliases)
        ]
        _, files = self.holders(Field.EXACT_PATH, [f"/{component}"])
        by_path = np.extract(self.nodes.purpose[files] != Purpose.KNOWLEDGE, files)
        return np.unique(np.concatenate([by_path, *of_services]))

    def endpoints(self, method: str, path: str) -> Ints:
        found = (
            first + node
            for one, first in self._placed()
            for node in one.view.component_table.routes.find(method, path)
        )
        return np.fromiter(found, int)

    def pages_for(self, node: int) -> list[int]:
        one, local = self._owner(self._first_node, node)
        table = one.view.component_table
        if local in table:
            return [node] if table[local].folder is not None else []
        file = np.searchsorted(one.view.file_nodes, local, side="right") - 1
        holders = int(table.modules[file]), int(table.services[file])
        return [node - local + holder for holder in holders if holder != NOWHERE]

    def sections(self, node: int) -> list[tuple[Subject, Hash | None]]:
        one, local = self._owner(self._first_node, node)
        component = one.view.component_table[local]
        return [
            (describe_section(one.repository, component, it, self.generate(it.text)), it.quotes)
            for it in one.sections(local)
        ]

    @cached_property
    def changes(self) -> Changes:
        first_commit = offsets_of([len(one.commits) for one in self._maps]).tolist()
        tables = [
            one.commits.changes(file, commit)
            for one, file, commit in zip(self._maps, self._first_file, first_commit, strict=False)
        ]
        return _stacked(Changes, tables)

    def match_commits(self, terms: Mapping[str, float]) -> Floats:
        return _joined([one.commits.match(terms) for one in self._maps])

    def kinds(self, nodes: Ints) -> list[str]:
        return list(_KINDS[self.nodes.shape[nodes], self.nodes.purpose[nodes]])

    def describe(self, node: int, lines: Lines | None = None) -> Subject:
        if node not in self._described:
            self._described[node] = self._describe(node)
        if lines is None:
            return self._described[node]
        one, local = self._owner(self._first_node, node)
        file, _ = one.view.place_of(local)
        cell = one.facts(file.facts).cell_at(lines)
        return replace(self._described[node], lines=lines, blob=file.text, cell=cell)

    def _describe(self, node: int) -> Subject:
        one, local = self._owner(self._first_node, node)
        if (shape := Shape(self.nodes.shape.item(node))) >= Shape.SERVICE:
            component, files = one.view.component_table[local], one.view.files
            declaring = None if component.file is None else files[component.file]
            return with_cell(
                describe_component(one.repository, component, files), declaring, one.facts
            )
        file, index = one.view.place_of(local)
        kind = kind_of(shape, Purpose(self.nodes.purpose.item(node)))
        return describe_node(one.repository, file, one.facts(file.facts), index, kind)

    def own_lines(self, node: int) -> list[int]:
        one, local = self._owner(self._first_node, node)
        file, index = one.view.place_of(local)
        return one.facts(file.facts).own_lines(index)

    def comment_lines(self, node: int) -> int:
        one, local = self._owner(self._first_node, node)
        file, index = one.view.place_of(local)
        return one.facts(file.facts).parts[index].comment_lines

    def text_of(self, node: int) -> list[str]:
        one, local = self._owner(self._first_node, node)
        text = one.view.place_of(local)[0].text
        return self.lines(text) if text else []

    def spans(self, file: int) -> Spans:
        one, local = self._owner(self._first_node, file)
        spans = one.spans(listed := one.view.place_of(local)[0])
        self._texts[listed.text or ""] = spans.lines
        return spans

    def describe_edge(self, edge: int) -> Subject:
        if self._added_edges and edge >= self._first_edge[-1]:
            edges, local, first = self._added_edges.edges, edge - self._first_edge[-1], 0
            shown_in = None
        else:
            one, local = self._owner(self._first_edge, edge)
            edges, first = one.view.edges, self._first_node[self._maps.index(one)]
            shown_in, _ = one.view.place_of(int(edges.shown_in[local]))
        source, target = (self.describe(first + int(end[local])) for end in edges[:2])
        relation = Relation(edges.relation[local])
        subject = describe_edge(
            source,
            relation,
            target,
            certain=bool(edges.certain[local]),
            line=int(edges.line[local]),
            shown_in=shown_in,
        )
        return with_cell(subject, shown_in, one.facts) if shown_in else subject

    def generate(self, text: str) -> Hash:
        """Make text that Satchel wrote readable like any blob, without storing it yet."""
        blob = Blob(text.encode())
        self._generated[blob.hash] = blob
        self._texts[blob.hash] = text.split("\n")
        return blob.hash

    def generated(self, items: Iterable[Subject]) -> list[Blob]:
        """The generated texts that these items show, which must be stored along with them."""
        return [self._generated[item.blob] for item in items if item.blob in self._generated]

    def lines(self, blob: Hash) -> list[str]:
        if blob not in self._texts:
            # A text is named by its hash, so any map's cache can keep it.
            read = self._maps[0].lines if self._maps else partial(lines_of, self._blobs)
            self._texts[blob] = read(blob)
        return self._texts[blob]

    def _find(self, address: Address) -> int | None:
        path, _, name = address.key.partition("::")
        for one, first in self._placed():
            if one.repository != address.repository:
                continue
            if (node := one.view.component_table.by_key.get(address.key)) is not None:
                return first + node
            if (node := one.view.file_at(path)) is None:
                continue
            if one.repository is None:
                if one.view.nodes.shape[node + 1 : node + 2].tolist() == [Shape.ADDED]:
                    return first + node + 1
            elif not name:
                return first + node
            else:
                facts = one.facts(one.view.place_of(node)[0].facts)
                names = map(facts.qualified_name, range(len(facts.parts)))
                return next((first + node + 1 + i for i, n in enumerate(names) if n == name), None)
        return None

    def _hits(self, field: Field, terms: Sequence[str]) -> Hits:
        """A pack looks the same terms up several times."""
        if (key := (field, *terms)) not in self._looked_up:
            self._looked_up[key] = self._look_up(field, hashed(terms))
        return self._looked_up[key]

    def _look_up(self, field: Field, wanted: Ints) -> Hits:
        tables = [
            hits._replace(row=hits.row + first) if first else hits
            for one, first in self._placed()
            for hits in one.view.look_up(field, wanted)
        ]
        return _stacked(Hits, tables)

    def _lengths(self, field: Field) -> Ints:
        return _joined([one.view.lengths(field) for one in self._maps])

    def _placed(self) -> Iterator[tuple[Indexed, int]]:
        return zip(self._maps, self._first_node, strict=False)

    def _split(self, nodes: Ints) -> Iterator[tuple[int, Ints, Ints]]:
        """For each map: its number, which of the nodes are its own, and their numbers in it."""
        for number, (one, first) in enumerate(self._placed()):
            at = np.flatnonzero((first <= nodes) & (nodes < first + len(one.view)))
            yield number, at, nodes[at] - first

    def _owner(self, firsts: Sequence[int], number: int) -> tuple[Indexed, int]:
        at = bisect_right(firsts, number) - 1
        return self._maps[at], int(number - firsts[at])


def _moved(nodes: Nodes, by: int) -> Nodes:
    return nodes._replace(file=nodes.file + by, parent=nodes.parent + by) if by else nodes


def _joined(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return columns[0] if len(columns) == 1 else np.concatenate(columns or [np.zeros(0, int)])


def _stacked(shape: type[Table], tables: Sequence[Table]) -> Table:
    return shape._make(_joined([table[at] for table in tables]) for at in range(len(shape._fields)))
