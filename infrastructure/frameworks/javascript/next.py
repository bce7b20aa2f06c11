"""Next.js, where a file's place is its route."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Route
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.javascript.file_routes import exports, method_routes, url_path

_PLACE = (
    r"(?:^.*/src/|^|(?<!\bpackages)(?<!\bapps)/)"  # a package may be called `app` too
    r"(?:app/(?P<folder>(?:[^/]+/)*)(?P<kind>route|page)|pages/(?P<api>api/.+))\.[jt]sx?"
)
_NOT_IN_THE_PATH = re.compile(r"@[^/]*/|(^|/)index$")
"""Slots and index files."""
_NO_ROUTE = re.compile(r"(^|/)(_|\(\.+\))")
"""Private folders, and those that intercept another route."""


def read(source: Source) -> Iterator[Route]:
    place = re.search(f"{_PLACE}$", source.path)
    if not place or _NO_ROUTE.search(place["folder"] or ""):
        return
    path = url_path(_NOT_IN_THE_PATH.sub("", place["api"] or place["folder"])).replace("%5F", "_")
    if place["kind"] == "route":
        yield from method_routes(source, path)
    elif line := exports(source).get("default"):
        method = ANY_METHOD if place["api"] else "GET"
        yield Route(line=line, method=method, path=path, handler="default")


FRAMEWORKS = (Framework(read, paths=_PLACE),)
