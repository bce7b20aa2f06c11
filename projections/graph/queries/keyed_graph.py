"""A map version as people ask about it: nodes by their keys, and the edges between keys."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from msgspec import Struct

from domain.log.blob import Blobs
from domain.maps.facts import Lines, PartKind
from domain.packs.corpus import Relation
from domain.text.paths import name_of
from projections.core.documents import documents
from projections.graph.components.component import KINDS
from projections.graph.components.table import NOWHERE
from projections.packs.view import View

CONTAINS = "contains"


class MapNode(Struct, frozen=True, gc=False):
    key: str
    """`path`, `path::Class.method` or `kind:name`. It holds across versions."""
    kind: str
    name: str
    path: str | None = None
    lines: Lines | None = None


class MapEdge(Struct, frozen=True, gc=False):
    source: str
    relation: str
    target: str
    certain: bool = True
    path: str | None = None
    """With `line`, the first place that shows it."""
    line: int | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.source, self.relation, self.target


@dataclass(frozen=True)
class KeyedGraph:
    nodes: Mapping[str, MapNode]
    edges: Sequence[MapEdge]

    def extended(self, nodes: Iterable[MapNode], edges: Iterable[MapEdge]) -> "KeyedGraph":
        """With these nodes too, and those of the edges that have both their ends."""
        joined = {**self.nodes, **{node.key: node for node in nodes}}
        whole = (edge for edge in edges if edge.source in joined and edge.target in joined)
        return KeyedGraph(joined, [*self.edges, *whole])

    def within(self, keys: Iterable[str]) -> set[str]:
        """These nodes, and all that they contain."""
        found, waiting = set(), list(keys)
        while waiting:
            if (key := waiting.pop()) not in found:
                found.add(key)
                waiting += self._contents.get(key, ())
        return found

    def under(self, folder: str) -> list[str]:
        """The files in a folder, at any depth."""
        start = "" if folder in ("", ".") else f"{folder.rstrip('/')}/"
        files = (key for key, node in self.nodes.items() if node.kind == "file")
        return [key for key in files if key.startswith(start)]

    @cached_property
    def holders(self) -> dict[str, str]:
        """What directly contains each node."""
        return {edge.target: edge.source for edge in self.edges if edge.relation == CONTAINS}

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        contents = defaultdict(list)
        for edge in self.edges:
            if edge.relation == CONTAINS:
                contents[edge.source].append(edge.target)
        return contents


def symbol_key(path: str, name: str) -> str:
    return f"{path}::{name}"


_drawn: WeakKeyDictionary[View, KeyedGraph] = WeakKeyDictionary()


def keyed_graph_of(view: View, blobs: Blobs) -> KeyedGraph:
    """Drawn when first asked for, which no pack does, and kept for as long as the view is."""
    if view not in _drawn:
        _drawn[view] = _draw(view, blobs)
    return _drawn[view]


def _draw(view: View, blobs: Blobs) -> KeyedGraph:
    numbered = [*_files_and_parts(view, blobs), *_components(view)]
    keys = [node.key for node in numbered]
    nodes: dict[str, MapNode] = {}
    for node in numbered:
        nodes.setdefault(node.key, node)
    edges: dict[tuple[str, str, str], MapEdge] = {}
    for edge in (*_containment(view, numbered), *_links(view, keys)):
        known = edges.setdefault(identity := edge.identity, edge)
        if edge.certain and not known.certain:
            edges[identity] = edge
    return KeyedGraph(nodes, [edge for edge in edges.values() if edge.source != edge.target])


def _files_and_parts(view: View, blobs: Blobs) -> Iterator[MapNode]:
    """One for each number. A passage goes by its file's key, and overloads share theirs."""
    for file, _, facts in documents(blobs, view.files):
        yield (whole := MapNode(file.path, "file", name_of(file.path), file.path))
        for index, part in enumerate(facts.parts):
            if part.kind == PartKind.PASSAGE:
                yield whole
            else:
                name = facts.qualified_name(index)
                kind = "test" if part.kind == PartKind.TEST else "symbol"
                yield MapNode(symbol_key(file.path, name), kind, name, file.path, part.lines)


def _components(view: View) -> Iterator[MapNode]:
    for one in view.component_table.values():
        path = one.folder if one.file is None else view.files[one.file].path
        yield MapNode(one.key, KINDS[one.shape], one.name, path or None, one.lines)


def _containment(view: View, nodes: Sequence[MapNode]) -> Iterator[MapEdge]:
    holders = view.nodes.parent.copy()
    holders[view.file_nodes] = view.component_table.holders_of_files
    for number, component in view.component_table.items():
        holders[number] = view.component_table.holder_of(component)
    for node, holder in zip(nodes, holders.tolist(), strict=True):
        if holder != NOWHERE:
            line = node.lines[0] if node.lines else None
            yield MapEdge(nodes[holder].key, CONTAINS, node.key, True, node.path, line)


def _links(view: View, keys: Sequence[str]) -> Iterator[MapEdge]:
    labels = [relation.label for relation in Relation]
    columns = (column.tolist() for column in view.edges[:6])
    for source, target, relation, certain, line, file in zip(*columns, strict=True):
        yield MapEdge(keys[source], labels[relation], keys[target], certain, keys[file], line)
