"""How a node or an edge is named and cited."""

from collections.abc import Sequence

from domain.identity import Hash
from domain.maps.facts import TOP_LEVEL, Facts, PartKind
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
        return Subject(cite_node(repository, file.path), kind, repository, path, facts.title)
    part = facts.parts[index]
    where = kind, repository, path, facts.qualified_name(index), part.lines
    if part.kind == PartKind.PASSAGE:
        chunk = sum(other.kind == PartKind.PASSAGE for other in facts.parts[: index + 1])
        source = file.path if repository is None else None
        return Subject(cite_passage(repository, file.path, chunk), *where, None, file.text, source)
    if repository is None:
        return Subject(cite_node(None, file.path), *where, None, file.text)
    citation = cite_symbol(repository, file.path, part.lines[0])
    return Subject(citation, *where, part.signature, file.text)


def describe_component(
    repository: str | None, component: Component, files: Sequence[File]
) -> Subject:
    """It opens to the lines that declare it, if there are any."""
    file = File("") if component.file is None else files[component.file]
    named = cite_node(repository, component.key), KINDS[component.shape], repository
    return Subject(*named, file.path or None, component.name, component.lines, None, file.text)


def describe_section(
    repository: str | None, of: Component, section: Section, blob: Hash
) -> Subject:
    citation = cite_section(repository, of.key, section.number)
    name, lines = f"{section.title} of {KINDS[of.shape]} {of.title}", section.text.count("\n") + 1
    return Subject(citation, "doc", repository, None, name, (1, lines), None, blob)


def describe_edge(
    source: Subject,
    relation: Relation,
    target: Subject,
    certain: bool,
    line: int,
    shown_in: File | None,
) -> Subject:
    """An edge opens to the line that shows it. One that was added by hand has none."""
    verb = relation.label if certain else f"possibly {relation.label}"
    place = f"in {target.path}" if target.path else ""
    return Subject(
        citation=cite_edge(source.repository, _key(source), relation.label, _key(target)),
        kind="edge",
        repository=source.repository,
        path=shown_in.path if shown_in else source.path,
        name=" ".join(filter(None, (source.name, verb, target.name, place))),
        lines=(line, line) if line else None,
        blob=shown_in.text if shown_in else None,
    )


def _key(end: Subject) -> str:
    return (
        f"{end.path}::{end.name}" if end.path and end.kind not in KINDS.values() else end.citation
    )
