"""The symbols in a graphify `graph.json`."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from domain.errors import Invalid
from domain.text.paths import name_of


class _Node(Struct):
    id: str | int = ""
    label: str | None = None
    source_file: str | None = None
    file_type: str | None = None


class _Graph(Struct):
    nodes: list[_Node]


def symbols_in(text: str) -> Iterator[tuple[str, str]]:
    """Each symbol's name and file."""
    try:
        nodes = msgspec.json.decode(text, type=_Graph).nodes
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(str(error)) from error
    for node in nodes:
        path = (node.source_file or "").replace("\\", "/")
        if path and node.file_type in (None, "code") and node.label != name_of(path):
            yield node.label or str(node.id), path
