"""How a node or an edge is named and cited."""

from collections.abc import Callable, Sequence
from itertools import product

from msgspec.structs import replace

from domain.identity import Hash
from domain.maps.facts import TOP_LEVEL, Facts, PartKind
from domain.maps.notebook import is_notebook
from domain.maps.version import File
from domain.packs.candidate import (
    Subject,
    cite_edge,
    cite_node,
    cite_passage,
    cite_section,
    cite_symbol,
)
from domain.packs.corpus import Relation, Shape
from domain.text.paths import Purpose
from projections.graph.components.component import KINDS, Component
from projections.graph.components.table import Section

_KINDS = {
    Shape.FILE: "file",
    Shape.TEST: "test",
    Shape.PASSAGE: "passage",
    Shape.ADDED: "node",
} | KINDS


def kind_of(shape: Shape, purpose: Purpose) -> str:
    is_knowledge = shape == Shape.PASSAGE and purpose == Purpose.KNOWLEDGE
    return "knowledge" if is_knowledge else _KINDS.get(shape, "symbol")


def describe_node(
    repository: str | None, file: File, facts: Facts, index: int, kind: str
) -> Subject:
    """The file itself, or the part of it at an index."""
    path = (facts.path or None) if repository is None else file.path
    if index == TOP_LEVEL:
        citation = cite_node(repository, file.path)
        return Subject(citation, kind=kind, repository=repository, path=path, name=facts.title)
    part, signature, source = facts.parts[index], None, None
    if part.kind == PartKind.PASSAGE:
        chunk = sum(other.kind == PartKind.PASSAGE for other in facts.parts[: index + 1])
        citation = cite_passage(repository, file.path, chunk)
        source = file.path if repository is None else None
    elif repository is None:
        citation = cite_node(None, file.path)
    else:
        citation, signature = cite_symbol(repository, file.path, part.lines[0]), part.signature
    return Subject(
        citation=citation,
        kind=kind,
        repository=repository,
        path=path,
        name=facts.qualified_name(index),
        lines=part.lines,
        signature=signature,
        blob=file.text,
        source=source,
        cell=facts.cell_at(part.lines),
    )


def describe_component(
    repository: str | None, component: Component, files: Sequence[File]
) -> Subject:
    """Its citation opens to the lines that declare it, if there are any."""
    file = File("") if component.file is None else files[component.file]
    return Subject(
        citation=cite_node(repository, component.key),
        kind=KINDS[component.shape],
        repository=repository,
        path=file.path or None,
        name=component.name,
        lines=component.lines,
        blob=file.text,
    )


def describe_section(
    repository: str | None, component: Component, section: Section, blob: Hash
) -> Subject:
    return Subject(
        citation=cite_section(repository, component.key, section.number),
        kind="doc",
        repository=repository,
        path=None,
        name=f"{section.title} of {KINDS[component.shape]} {component.title}",
        lines=(1, section.text.count("\n") + 1),
        blob=blob,
    )


def describe_edge(
    source: Subject,
    relation: Relation,
    target: Subject,
    *,
    certain: bool,
    line: int,
    shown_in: File | None,
) -> Subject:
    """Its citation opens to the line that shows it. An edge of an added node has no line."""
    verb = relation.label if certain else f"possibly {relation.label}"
    place = f"in {target.path}" if target.path else ""
    return Subject(
        citation=_edge_citation(source, relation, target),
        kind="edge",
        repository=source.repository,
        path=shown_in.path if shown_in else source.path,
        name=" ".join(filter(None, (source.name, verb, target.name, place))),
        lines=(line, line) if line else None,
        blob=shown_in.text if shown_in else None,
    )


def with_cell(subject: Subject, file: File | None, read: Callable[[Hash | None], Facts]) -> Subject:
    """An edge or a component, with its cell if it is a notebook that shows it."""
    if file and is_notebook(file.path):
        return replace(subject, cell=read(file.facts).cell_at(subject.lines))
    return subject


def dangling_edges(subjects: Sequence[Subject]) -> set[str]:
    """The citations of the edges among the subjects that do not have both ends among them.

    A stored edge does not record its ends, but its citation is made from their keys.
    """
    dangling = {one.citation for one in subjects if one.kind == "edge"}
    ends = [one for one in subjects if one.kind not in ("edge", "doc")]
    for place, end in enumerate(ends):
        if not dangling:  # edges join the best candidates, so this comes early
            break
        for other, relation in product(ends[:place], Relation):
            dangling -= {_edge_citation(end, relation, other), _edge_citation(other, relation, end)}
    return dangling


def _edge_citation(source: Subject, relation: Relation, target: Subject) -> str:
    return cite_edge(source.repository, _key(source), relation.label, _key(target))


def _key(end: Subject) -> str:
    return (
        f"{end.path}::{end.name}" if end.path and end.kind not in KINDS.values() else end.citation
    )
