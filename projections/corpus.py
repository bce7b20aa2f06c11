"""Several maps read as one corpus, which is what the pack rule queries."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from domain.blob import Blobs
from domain.facts import TOP_LEVEL, PartKind
from domain.pack.candidate import Subject, cite_edge, cite_node, cite_passage, cite_symbol
from domain.pack.corpus import Changes, Field, Floats, Ints, Nodes, Relation, Shape, Steps
from domain.pack.exact import total
from domain.pack.ranking import kind_of
from projections.arrays import hashed, offsets_of
from projections.documents import read_facts
from projections.index import IndexedMap
from projections.search.bm25 import bm25, rarity
from projections.search.meaning import WordVectors, cosines, embed
from projections.search.postings import Hits

Table = TypeVar("Table", Nodes, Hits, Steps, Changes)


class MapCorpus:
    """Each map's nodes and edges are numbered on from those of the map before it."""

    def __init__(self, maps: Sequence[IndexedMap], blobs: Blobs, word_vectors: WordVectors) -> None:
        self._maps = maps
        self._facts = cache(partial(read_facts, blobs))
        self._word_vectors = word_vectors
        self._first_node = offsets_of([len(one.view) for one in maps]).tolist()
        self._first_edge = offsets_of([len(one.view.edges.source) for one in maps]).tolist()
        self.nodes = _stacked(Nodes, [_moved(one.view.nodes, at) for one, at in self._placed()])
        self.degrees = _joined([np.diff(one.view.edges.offsets) for one in maps])

    def match(self, field: Field, terms: Mapping[str, float]) -> Floats:
        weights = np.fromiter(terms.values(), float)
        return bm25(self._hits(field, list(terms)), weights, self._lengths(field))

    def coverage(self, terms: Sequence[str]) -> float:
        hits, lengths = self._hits(Field.FILE_TEXT, terms), self._lengths(Field.FILE_TEXT)
        if not len(hits.row):
            return 0
        worth = 1 + rarity(hits, len(terms), lengths)
        return float(total(hits.row, worth[hits.term], len(lengths)).max() / sum(worth.tolist()))

    def holders(self, field: Field, terms: Sequence[str]) -> tuple[Ints, Ints]:
        return self._hits(field, terms)[:2]

    def similarity(self, words: Sequence[str], nodes: Ints) -> Floats:
        [query] = embed(self._word_vectors, [tuple(words)])
        similarity = np.zeros(len(nodes))
        for number, at, local in self._split(nodes):
            similarity[at] = cosines(self._maps[number].view.vectors(local), query)
        return similarity

    def steps(self, nodes: Ints) -> Steps:
        tables = []
        for number, at, local in self._split(nodes):
            steps = self._maps[number].view.edges.steps(local)
            node, edge = (
                steps.node + self._first_node[number],
                steps.edge + self._first_edge[number],
            )
            tables.append(steps._replace(origin=at[steps.origin], node=node, edge=edge))
        return _stacked(Steps, tables)

    def changes(self) -> Changes:
        moved = [
            one.commits.changes._replace(file=one.commits.changes.file + first)
            for one, first in self._placed()
        ]
        return _stacked(Changes, moved)

    def precedents(self, terms: Mapping[str, float], commits: int) -> Floats:
        credit = [one.commits.precedents(terms, commits, len(one.view)) for one in self._maps]
        return np.concatenate(credit)

    def describe(self, node: int) -> Subject:
        one, local = self._owner(self._first_node, node)
        file, index = one.view.place_of(local)
        if index == TOP_LEVEL:
            return Subject(
                cite_node(one.repository, file.path), "file", one.repository, file.path, ""
            )
        facts = self._facts(file.facts)
        part = facts.parts[index]
        if part.kind == PartKind.PASSAGE:
            chunk = sum(other.kind == PartKind.PASSAGE for other in facts.parts[: index + 1])
            citation, signature = cite_passage(one.repository, file.path, chunk), None
        else:
            citation = cite_symbol(one.repository, file.path, part.lines[0])
            signature = part.signature
        kind, name = kind_of(Shape[part.kind.name]), facts.qualified_name(index)
        return Subject(
            citation, kind, one.repository, file.path, name, part.lines, signature, file.text
        )

    def describe_edge(self, edge: int) -> Subject:
        one, local = self._owner(self._first_edge, edge)
        edges, first = one.view.edges, self._first_node[self._maps.index(one)]
        source, target = (self.describe(first + int(end[local])) for end in edges[:2])
        relation, line = Relation(edges.relation[local]).label, int(edges.line[local])
        verb = relation if edges.certain[local] else f"possibly {relation}"
        keys = (f"{end.path}::{end.name}" for end in (source, target))
        return Subject(
            citation=cite_edge(one.repository, next(keys), relation, next(keys)),
            kind="edge",
            repository=one.repository,
            path=source.path,
            name=f"{source.name} {verb} {target.name}",
            lines=(line, line),
            blob=source.blob,
        )

    def _hits(self, field: Field, terms: Sequence[str]) -> Hits:
        wanted = hashed(terms)
        tables = [
            hits._replace(row=hits.row + first)
            for one, first in self._placed()
            for hits in one.view.look_up(field, wanted)
        ]
        return _stacked(Hits, tables)

    def _lengths(self, field: Field) -> Ints:
        return _joined([one.view.lengths(field) for one in self._maps])

    def _placed(self) -> Iterator[tuple[IndexedMap, int]]:
        return zip(self._maps, self._first_node, strict=False)

    def _split(self, nodes: Ints) -> Iterator[tuple[int, Ints, Ints]]:
        """For each map: its number, which of the nodes are its own, and their numbers in it."""
        for number, (one, first) in enumerate(self._placed()):
            at = np.flatnonzero((first <= nodes) & (nodes < first + len(one.view)))
            yield number, at, nodes[at] - first

    def _owner(self, firsts: Sequence[int], number: int) -> tuple[IndexedMap, int]:
        at = int(np.searchsorted(firsts, number, side="right")) - 1
        return self._maps[at], int(number - firsts[at])


def _moved(nodes: Nodes, by: int) -> Nodes:
    return nodes._replace(file=nodes.file + by, parent=nodes.parent + by) if by else nodes


def _joined(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return columns[0] if len(columns) == 1 else np.concatenate(columns or [np.zeros(0, int)])


def _stacked(shape: type[Table], tables: Sequence[Table]) -> Table:
    return shape._make(_joined([table[at] for table in tables]) for at in range(len(shape._fields)))
