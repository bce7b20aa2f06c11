"""How a node or an edge is named and cited."""

from domain.facts import TOP_LEVEL, Facts, PartKind
from domain.pack.candidate import Subject, cite_edge, cite_node, cite_passage, cite_symbol
from domain.pack.corpus import Relation, Shape
from domain.paths import Purpose
from domain.system_map import File

_KINDS = {Shape.FILE: "file", Shape.TEST: "test", Shape.PASSAGE: "passage", Shape.ADDED: "node"}


def kind_of(shape: Shape, purpose: Purpose) -> str:
    is_knowledge = shape == Shape.PASSAGE and purpose == Purpose.KNOWLEDGE
    return "knowledge" if is_knowledge else _KINDS.get(shape, "symbol")


def describe_node(
    repository: str | None, file: File, facts: Facts, index: int, kind: str
) -> Subject:
    """The file itself, or the part of it at an index."""
    path = None if repository is None else file.path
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


def describe_edge(
    source: Subject, relation: Relation, target: Subject, certain: bool, line: int
) -> Subject:
    """An edge opens to the line that shows it. One that was added by hand has none."""
    verb = relation.label if certain else f"possibly {relation.label}"
    place = f"in {target.path}" if target.path else ""
    return Subject(
        citation=cite_edge(source.repository, _key(source), relation.label, _key(target)),
        kind="edge",
        repository=source.repository,
        path=source.path,
        name=" ".join(filter(None, (source.name, verb, target.name, place))),
        lines=(line, line) if line else None,
        blob=source.blob if line else None,
    )


def _key(end: Subject) -> str:
    return f"{end.path}::{end.name}" if end.path else end.citation
