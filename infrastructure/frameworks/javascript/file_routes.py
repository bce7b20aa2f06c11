"""What the frameworks share in which a file's place is its route.

A file cannot tell whether its folder is one of routes. So the folder is a router, which the
framework's configuration mounts.
"""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, SHARED, Mount, Route
from domain.maps.endpoints import METHODS
from domain.text.paths import ancestors_of, folder_of, joined, name_of
from infrastructure.frameworks import Source
from infrastructure.languages import line_of

SCRIPT = r"\.[cm]?[jt]sx?"

_GROUP = re.compile(r"(?<![^/])\([^/]*\)(?![^/])")
_PARAMETER = re.compile(r"\[\[?(?:\.\.\.)?([\w-]*)(?:=\w+)?\]\]?")


def exports(source: Source) -> dict[str, int]:
    """The names that a module exports, each with the line that defines it or else exports it."""
    names = [match["name"] for match in source.matches("javascript/exports.scm")]
    exported = {source.written(name): line_of(name) for name in names}
    defined = {part.name: part.lines[0] for part in reversed(source.facts.parts)}
    for one in source.facts.imports:
        if not one.module and (one.alias in exported or one.alias == "default"):
            exported[one.alias] = defined.get(one.name, one.line)
    return exported


def method_routes(source: Source, path: str, for_the_rest: str = "") -> Iterator[Route]:
    """A route for each export that is named after a method, or that takes any other."""
    for name, line in exports(source).items():
        if name in (*METHODS, for_the_rest):
            method = name if name in METHODS else ANY_METHOD
            yield Route(line=line, method=method, path=path, handler=name)


def url_path(place: str) -> str:
    """`(shop)/items/[id=number]` gives `/items/{id}`."""
    return _PARAMETER.sub(lambda one: f"{{{one[1] or 'rest'}}}", _GROUP.sub("", place))


def folders_named(path: str, *names: str) -> Iterator[tuple[str, str]]:
    """Each folder of such a name around a file, outermost first, with the path from there."""
    for folder in reversed(ancestors_of(path)):
        if name_of(folder) in names:
            yield folder, path[len(folder) + 1 :]


def router_of(framework: str, folder: str) -> str:
    return f"{SHARED}{framework} {folder}"


def mount(config: Source, framework: str, folder: str) -> Mount:
    """The folder is relative to the configuration file."""
    child = router_of(framework, joined(folder_of(config.path), folder))
    return Mount(line=1, router="", prefix="", child=child)
