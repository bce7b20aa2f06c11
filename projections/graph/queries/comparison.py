"""What differs between two versions of a map."""

from collections.abc import Iterator

from domain.log.blob import Blobs
from domain.maps.facts import PartKind
from domain.maps.version import File
from projections.core.documents import Document, documents
from projections.graph.queries.elements import CONTAINS, MapEdge, MapNode, symbol_key
from projections.graph.queries.keyed_graph import KeyedGraph


def nodes_only_in(one: KeyedGraph, other: KeyedGraph) -> list[MapNode]:
    return [one.nodes[key] for key in sorted(one.nodes.keys() - other.nodes.keys())]


def edges_only_in(one: KeyedGraph, other: KeyedGraph) -> list[MapEdge]:
    """An edge that moves to another line is the same edge. `contains` edges are left out."""
    known = {edge.identity for edge in other.edges}
    new = (edge for edge in one.edges if edge.relation != CONTAINS and edge.identity not in known)
    return sorted(new, key=lambda edge: edge.identity)


def rewritten(blobs: Blobs, before: list[File], after: list[File]) -> Iterator[str]:
    """The keys of the files and symbols that are in both, with different text."""
    earlier = {file.path: file for file in before}
    edited = [file for file in after if earlier.get(file.path, file).text != file.text]
    originals = documents(blobs, [earlier[file.path] for file in edited])
    for old, new in zip(originals, documents(blobs, edited), strict=True):
        yield new.file.path
        was, now = _sources(old), _sources(new)
        yield from (key for key in now if was.get(key, now[key]) != now[key])


def _sources(document: Document) -> dict[str, list[str]]:
    lines, facts = document.text.split("\n"), document.facts
    sources: dict[str, list[str]] = {}
    for index, part in enumerate(facts.parts):
        if part.kind != PartKind.PASSAGE:
            key = symbol_key(document.file.path, facts.qualified_name(index))
            sources.setdefault(key, []).extend(lines[part.lines[0] - 1 : part.lines[1]])
    return sources
