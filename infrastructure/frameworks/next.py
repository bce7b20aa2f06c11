"""Next.js, where a file's place is its route."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source

_PLACE = (
    r"(?:^.*/src/|^|(?<!\bpackages)(?<!\bapps)/)"  # a package may be called `app` too
    r"(?:app/(?P<folder>(?:[^/]+/)*)(?P<kind>route|page)|pages/(?P<api>api/.+))\.[jt]sx?"
)
_NOT_IN_THE_PATH = re.compile(r"\([^/]*\)/|@[^/]*/|(^|/)index$")
"""Groups, slots and index files."""


def read(source: Source) -> Iterator[Route]:
    if not (place := re.search(f"{_PLACE}$", source.path)):
        return
    path = _NOT_IN_THE_PATH.sub("", place["api"] or place["folder"])
    lines = {part.name: part.lines[0] for part in source.facts.parts}
    lines = {one.alias: lines.get(one.name, one.line) for one in source.facts.imports} | lines
    if place["kind"] == "route":
        yield from (
            Route(line=lines[name], method=name, path=path, handler=name)
            for name in METHODS
            if name in lines
        )
    elif "default" in lines:
        yield Route(
            line=lines["default"],
            method=ANY_METHOD if place["api"] else "GET",
            path=path,
            handler="default",
        )


FRAMEWORKS = (Framework(read, paths=_PLACE),)
