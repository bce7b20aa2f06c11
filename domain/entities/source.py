"""What a workspace knows besides its code: sources, and nodes added to the map."""

from bisect import bisect
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from domain.entities.kind import Filing, Kind
from domain.identity import DEFAULT, Id
from domain.maps.facts import Facts, Part, PartKind
from domain.maps.passages import PAGE_BREAK, TITLE_CHARACTERS, passages
from domain.text.turns import is_transcript, time_of
from domain.values import Moment, Title, Value

SLIDE_TITLE = "# "
"""Starts a slide's first line, if that is its title."""
_PAGED = {"pdf": "page", "pptx": "slide"}


class Collection(Value, frozen=True):
    name: str = ""
    repository: Id | None = None
    """If it names one, only workflows with that repository attached may read it."""


class Source(Value, frozen=True):
    title: Title
    text: str
    kind: Id = "document"
    collection: Id = DEFAULT
    updated_at: Moment | None = None
    """When its content was last true. By default, when it was saved."""
    external_ref: str | None = None
    path: Annotated[str, Meta(max_length=4096)] | None = None
    """Its file, from the top of its corpus. The folders give a page its scope."""


class NodeEdge(Value, frozen=True):
    key: Annotated[str, Meta(min_length=1, max_length=4096)]
    """A key in the repository, such as `path::Class.method` or `module:auth`, or a node's id."""
    repository: Id | None = None
    relation: Literal["depends-on", "handles", "reads", "writes", "tests", "uses-external"] = (
        "depends-on"
    )


class Node(Value, frozen=True):
    name: Title
    kind: Id = "node"
    description: str = ""
    edges: tuple[NodeEdge, ...] = ()
    stands_for_factory: Id | None = None
    stands_for_workspace: Id | None = None
    product_link: Id | None = None


COLLECTION = Kind("collection", Collection, lambda one: Filing(category=one.repository))
SOURCE = Kind("source", Source, lambda one: Filing(one.collection, one.kind, one.updated_at))
NODE = Kind("node", Node)


def serves(repository: str | None, attached: Iterable[str]) -> bool:
    """Whether a collection that names this repository, or none, is for a reader of those."""
    return repository is None or repository in attached


def plain_text(source: Source) -> str:
    return source.text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def source_document(source: Source) -> tuple[str, Facts]:
    text, path = plain_text(source), source.path or ""
    lines = text.split("\n")
    suffix = path.lower().rpartition(".")[2]
    # In the text of a PDF or a slide, a `#` is only a character.
    unit = _PAGED.get(suffix) if lines[0] == PAGE_BREAK else None
    parts = passages(lines, (1, len(lines)), prose=not unit, path=path)
    breaks = [number for number, line in enumerate(lines, 1) if line == PAGE_BREAK]

    def name(part: Part) -> str:
        heading, page = part.name, bisect(breaks, part.lines[0])
        if unit == "slide" and (top := lines[breaks[page - 1]]).startswith(SLIDE_TITLE):
            heading = top.removeprefix(SLIDE_TITLE)[:TITLE_CHARACTERS]
        name = source.title if heading in ("", source.title) else f"{source.title}: {heading}"
        if is_transcript(path) and (time := time_of(lines[part.lines[0] - 1])):
            return f"{name} (from {time})"
        return f"{name} ({unit or 'page'} {page})" if page else name

    named = tuple(replace(part, name=name(part)) for part in parts)
    return text, Facts(title=source.title, path=path, parts=named)


def node_document(node: Node) -> tuple[str, Facts]:
    text = f"{node.kind} {node.name}\n{node.description}".strip()
    whole = (1, text.count("\n") + 1)
    return text, Facts(title=node.name, parts=(Part(PartKind.ADDED, node.name, whole, (1, 1)),))
