"""What a workspace knows besides its code: sources, and nodes added to the map."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from domain.entity import Filing, Kind
from domain.facts import Facts, Part, PartKind
from domain.identity import DEFAULT, Id
from domain.passages import passages
from domain.values import Moment, Title, Value


class Collection(Value, frozen=True):
    name: str = ""


class Source(Value, frozen=True):
    title: Title
    text: str
    kind: Id = "document"
    collection: Id = DEFAULT
    updated_at: Moment | None = None
    """When its content was last true. By default, when it was saved."""
    external_ref: str | None = None


class NodeEdge(Value, frozen=True):
    key: Annotated[str, Meta(min_length=1, max_length=4096)]
    """A `path` or `path::Class.method` in the repository or, with none, an added node's id."""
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


COLLECTION = Kind("collection", Collection)
SOURCE = Kind("source", Source, lambda one: Filing(one.collection, one.kind, one.updated_at))
NODE = Kind("node", Node)


def source_document(source: Source) -> tuple[str, Facts]:
    text = source.text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    parts = passages(lines, (1, len(lines)), prose=True)
    named = (replace(part, name=_passage_name(source.title, part.name)) for part in parts)
    return text, Facts(title=source.title, parts=tuple(named))


def _passage_name(title: str, heading: str) -> str:
    return title if heading in ("", title) else f"{title}: {heading}"


def node_document(node: Node) -> tuple[str, Facts]:
    text = f"{node.kind} {node.name}\n{node.description}".strip()
    whole = (1, text.count("\n") + 1)
    return text, Facts(title=node.name, parts=(Part(PartKind.ADDED, node.name, whole, (1, 1)),))
