"""Compose files. What is built here is a service, and any other image an outside system."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import Clue, Container, Need, Service
from domain.text.paths import folder_of, joined, name_of
from infrastructure.frameworks import Framework, Source
from infrastructure.languages.config_files import Malformed

if TYPE_CHECKING:
    from yaml import Node

_SYSTEMS = {
    "postgres": "postgresql",
    "postgis": "postgresql",
    "mongo": "mongodb",
    "cp-kafka": "kafka",
}
"""Images whose system the client libraries know by another name."""
_DEFAULTED = re.compile(r"\$\{\w+:?-([^}]*)\}")


def read(source: Source) -> Iterator[Clue]:
    import yaml

    try:
        # Nodes, not values: they have line numbers, and no alias is expanded.
        root = yaml.compose(source.text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise Malformed from error
    for key, service in _entries(_field(root, "services")):
        name, build = _text(key), _field(service, "build")
        line, image = key.start_mark.line + 1, _text(_field(service, "image"))
        if build is not None:
            yield Service(
                line=line, name=name, folder=_folder(source.path, build), is_deployed=True
            )
        elif system := re.split("[:@]", name_of(image))[0]:
            yield Container(line, name, name if "$" in system else _SYSTEMS.get(system, system))
        for other, _ in _entries(_field(service, "depends_on")):
            yield Need(other.start_mark.line + 1, name, _text(other))


def _folder(path: str, build: "Node") -> str:
    """Where the Dockerfile is. The context is often the whole repository."""
    context = joined(folder_of(path), _text(build) or _text(_field(build, "context")))
    inner = folder_of(_text(_field(build, "dockerfile")))
    return context if re.search("docker|compose|deploy", inner) else joined(context, inner)


def _entries(node: "Node | None") -> list[tuple["Node", "Node"]]:
    """The keys and values of a mapping. The items of a list are both."""
    items = node.value if node and isinstance(node.value, list) else []
    return [item if isinstance(item, tuple) else (item, item) for item in items]


def _field(node: "Node | None", name: str) -> "Node | None":
    own = _entries(node)
    merged = [entry for key, base in own if key.value == "<<" for entry in _entries(base)]
    return next((value for key, value in (*own, *merged) if key.value == name), None)


def _text(node: "Node | None") -> str:
    return _DEFAULTED.sub(r"\1", node.value[:200]) if node and isinstance(node.value, str) else ""


FRAMEWORKS = (Framework(read, paths=r"(^|/)(docker-)?compose([.-][\w.-]+)?\.ya?ml"),)
