"""A map version as people ask about it: nodes by their keys, and the edges between keys."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from domain.log.blob import Blobs
from domain.maps.facts import Facts, PartKind
from domain.maps.version import Reason
from domain.packs.corpus import Relation
from domain.text.paths import is_code, name_of
from projections.core.documents import documents
from projections.graph.components.component import KINDS
from projections.graph.components.table import NOWHERE
from projections.graph.queries.elements import CONTAINS, MapEdge, MapNode, symbol_key
from projections.graph.queries.use_graph import UseGraph
from projections.packs.view import View


@dataclass(frozen=True)
class KeyedGraph:
    """What is derived from the nodes and edges is computed when first used, and then kept."""

    nodes: Mapping[str, MapNode]
    edges: Sequence[MapEdge]
    languages: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The language of each file of source. It is empty for one that was not parsed."""

    def extended(self, nodes: Iterable[MapNode], edges: Iterable[MapEdge]) -> "KeyedGraph":
        """A copy with these nodes too, and those of the edges that have both their ends.

        None of the edges may be `contains`.
        """
        added = {node.key: node for node in nodes}
        joined = {**self.nodes, **added}
        whole = [edge for edge in edges if edge.source in joined and edge.target in joined]
        return _Extended(
            nodes=joined,
            edges=[*self.edges, *whole],
            base=self,
            added_keys=list(added),
            added_edges=whole,
        )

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
        return [key for key in self.files if key.startswith(start)]

    @cached_property
    def files(self) -> list[str]:
        return [key for key, node in self.nodes.items() if node.kind == "file"]

    @cached_property
    def uses(self) -> UseGraph:
        return UseGraph.of(self.nodes, self.edges)

    @cached_property
    def times_used(self) -> Counter[str]:
        """How many edges other than `contains` lead to each node."""
        return Counter(edge.target for edge in self.edges if edge.relation != CONTAINS)

    @cached_property
    def holders(self) -> dict[str, str]:
        """What directly contains each node."""
        return {edge.target: edge.source for edge in self.edges if edge.relation == CONTAINS}

    @cached_property
    def linked_files(self) -> set[str | None]:
        """The files that show an edge other than `contains`, or that one leads into."""
        links = [edge for edge in self.edges if edge.relation != CONTAINS]
        return {edge.path for edge in links} | {self.nodes[edge.target].path for edge in links}

    @cached_property
    def mostly_certain(self) -> set[str]:
        """The languages in which most uses of another file's symbols are certain."""
        lead: Counter[str] = Counter()
        for edge in self.edges:
            if (used := self.nodes[edge.target]).kind == "symbol" and used.path != edge.path:
                lead[self.languages.get(edge.path or "", "")] += 1 if edge.certain else -1
        return set(+lead)

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        contents = defaultdict(list)
        for edge in self.edges:
            if edge.relation == CONTAINS:
                contents[edge.source].append(edge.target)
        return contents


@dataclass(frozen=True)
class _Extended(KeyedGraph):
    """Lasts for one question, so it starts from what the warm graph has already computed."""

    base: KeyedGraph
    added_keys: Sequence[str]
    added_edges: Sequence[MapEdge]

    @cached_property
    def uses(self) -> UseGraph:
        return self.base.uses.extended(self.added_keys, self.added_edges)

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        return self.base._contents


_built: WeakKeyDictionary[View, KeyedGraph] = WeakKeyDictionary()


def keyed_graph_of(view: View, blobs: Blobs) -> KeyedGraph:
    """Built when first asked for, and kept for as long as the view is warm.

    So `View.size_bytes` allows for it, and an erasure drops it with the view. No pack needs it.
    """
    if view not in _built:
        _built[view] = _build(view, blobs)
    return _built[view]


def _build(view: View, blobs: Blobs) -> KeyedGraph:
    numbered: list[MapNode] = []
    languages, notebooks = {}, {}
    for file, _, facts in documents(blobs, view.files):
        numbered += _file_and_parts(file.path, facts)
        # A notebook may be all prose, and an earlier release gave no reason for want of a grammar.
        is_source = is_code(file.path) and (file.reason or not facts.cells)
        if facts.language or is_source or file.reason == Reason.NO_GRAMMAR:
            languages[file.path] = facts.language
        if facts.cells:
            notebooks[file.path] = facts
    numbered += _components(view)
    keys = [node.key for node in numbered]
    nodes: dict[str, MapNode] = {}
    for node in numbered:
        nodes.setdefault(node.key, node)
    edges: dict[tuple[str, str, str], MapEdge] = {}
    for edge in (*_containment(view, numbered), *_links(view, keys)):
        known = edges.setdefault(identity := edge.identity, edge)
        if edge.certain and not known.certain:
            edges[identity] = edge
    for key, node in nodes.items():
        if node.path in notebooks:
            nodes[key] = replace(node, cell=notebooks[node.path].cell_at(node.lines))
    for identity, edge in edges.items():
        if edge.path in notebooks and edge.line:
            cell = notebooks[edge.path].cell_at((edge.line, edge.line))
            edges[identity] = replace(edge, cell=cell)
    between = [edge for edge in edges.values() if edge.source != edge.target]
    return KeyedGraph(nodes, between, languages=languages)


def _file_and_parts(path: str, facts: Facts) -> Iterator[MapNode]:
    """One for each node number. A passage has its file's key, and overloads share a key."""
    yield (whole := MapNode(key=path, kind="file", name=name_of(path), path=path))
    for index, part in enumerate(facts.parts):
        if part.kind == PartKind.PASSAGE:
            yield whole
        else:
            name = facts.qualified_name(index)
            kind = "test" if part.kind == PartKind.TEST else "symbol"
            yield MapNode(
                key=symbol_key(path, name), kind=kind, name=name, path=path, lines=part.lines
            )


def _components(view: View) -> Iterator[MapNode]:
    for one in view.component_table.values():
        path = one.folder if one.file is None else view.files[one.file].path
        yield MapNode(
            key=one.key, kind=KINDS[one.shape], name=one.name, path=path or None, lines=one.lines
        )


def _containment(view: View, nodes: Sequence[MapNode]) -> Iterator[MapEdge]:
    holders = view.nodes.parent.copy()
    holders[view.file_nodes] = view.component_table.holders_of_files
    for number, component in view.component_table.items():
        holders[number] = view.component_table.holder_of(component)
    for node, holder in zip(nodes, holders.tolist(), strict=True):
        if holder != NOWHERE:
            line = node.lines[0] if node.lines else None
            yield MapEdge(
                source=nodes[holder].key,
                relation=CONTAINS,
                target=node.key,
                certain=True,
                path=node.path,
                line=line,
            )


def _links(view: View, keys: Sequence[str]) -> Iterator[MapEdge]:
    labels = [relation.label for relation in Relation]
    columns = (column.tolist() for column in view.edges[:6])
    for source, target, relation, certain, line, file in zip(*columns, strict=True):
        yield MapEdge(
            source=keys[source],
            relation=labels[relation],
            target=keys[target],
            certain=certain,
            path=keys[file],
            line=line,
        )
