"""The symbols in a graphify `graph.json`."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from domain.errors import Invalid
from domain.limits import Limits
from domain.text.paths import name_of
from infrastructure.decoding import decode
from infrastructure.documents.folders import read_bytes

USUAL_PLACE = "graphify-out/graph.json"


class _Node(Struct):
    id: str | int = ""
    label: str | None = None
    source_file: str | None = None
    file_type: str | None = None


class _Graph(Struct):
    nodes: list[_Node]


def symbols_in(graph: Path, limits: Limits) -> Iterator[tuple[str, str]]:
    """Each symbol's name and file."""
    try:
        nodes = msgspec.json.decode(decode(read_bytes(graph, limits)) or "", type=_Graph).nodes
    except (Invalid, msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"{graph} is no graphify graph: {error}.") from error
    for node in nodes:
        path = (node.source_file or "").replace("\\", "/")
        if path and node.file_type in (None, "code") and node.label != name_of(path):
            yield node.label or str(node.id), path
