"""ASP.NET Core's minimal APIs.

A group is named by where its call ends. The builder that an extension method is given is named
after that method, and any other is the router of the function that it is in.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, SHARED, Mount, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.csharp.csharp_calls import arguments, string
from infrastructure.languages import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

DEEPEST_NESTING = 16

_VERBS = {f"Map{method.title()}": method for method in METHODS} | {"Map": ANY_METHOD}
_BUILDERS = ("IEndpointRouteBuilder", "RouteGroupBuilder", "WebApplication")
_EXTENDED = re.compile(rf"\(\s*this +(?:{'|'.join(_BUILDERS)}) +(\w+)")
_GIVEN = re.compile(rf"\b(?:{'|'.join(_BUILDERS)}) +(\w+)")
_NAME = re.compile(r"\w+(\.\w+)*")


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._variables: dict[str, str] = {}
        self._read: set[int] = set()
        self.clues: list[Route | Mount] = []

    def read(self) -> None:
        for match in self._source.matches("csharp/aspnet_minimal.scm"):
            if "function" in match:
                parameters = self._source.written(match["parameters"])
                self._variables = dict.fromkeys(_GIVEN.findall(parameters), "")
                if extended := _EXTENDED.match(parameters):
                    self._variables[extended[1]] = SHARED + self._source.written(match["function"])
            elif "variable" in match or match["value"].id not in self._read:
                router = self._router(match["value"], 0)
                if router is not None and "variable" in match:
                    self._variables[self._source.written(match["variable"])] = router

    def _router(self, node: "Node", depth: int) -> str | None:
        """Read a chain of calls, and name the router that it gives, if it is known to give one."""
        calls = []
        while node.type == "invocation_expression":
            self._read.add(node.id)
            calls.append(node)
            callee = node.children[0]
            node = callee.children[0] if callee.type == "member_access_expression" else callee
        router = self._variables.get(self._source.written(node))
        for call in reversed(calls):
            named = call.children[0].child_by_field_name("name") or call.children[0]
            name, line = self._source.written(named).partition("<")[0], line_of(named)
            given = arguments(self._source, call.child_by_field_name("arguments"))
            path = string(self._source, given.get(0, given.get("pattern", given.get("prefix"))))
            if name == "MapGroup":
                group = f"group{call.end_byte}"
                self.clues.append(Mount(line, router or "", path or "", group))
                router = group
            elif (
                (name in _VERBS or name == "MapMethods") and len(given) > 1 and _is_path(name, path)
            ):
                self.clues += self._routes(line, name, path or "", router or "", [*given.values()])
                return None
            elif router is not None or name.startswith("Map"):
                self.clues.append(Mount(line, router or "", "", SHARED + name))
            if depth < DEEPEST_NESTING and call is calls[-1]:
                self._hand_over(line, self._name(call.children[0]), [*given.values()], depth)
        return router

    def _hand_over(self, line: int, function: str, given: list["Node"], depth: int) -> None:
        """A function that is given a router adds its own routes to it."""
        for one in given if function else ():
            if (router := self._router(one, depth + 1)) is not None:
                self.clues.append(Mount(line, router, "", function))

    def _routes(
        self, line: int, verb: str, path: str, router: str, given: list["Node"]
    ) -> Iterator[Route]:
        listed = _VERBS.get(verb) or self._source.written(given[1]).upper()
        for method in re.findall("|".join((*METHODS, ANY_METHOD)), listed) or [ANY_METHOD]:
            yield Route(line, method, path, router, self._name(given[-1]))

    def _name(self, node: "Node") -> str:
        name = self._source.written(node)
        return re.sub(r"^this\.", "self.", name) if _NAME.fullmatch(name) else ""


def _is_path(verb: str, path: str | None) -> bool:
    """Other libraries have a `Map` too, and a helper's parameter is no path."""
    if path is None or re.fullmatch(r"\$\{[a-z_]\w*\}", path):
        return False
    return verb != "Map" or path.startswith("/")


def read(source: Source) -> list[Route | Mount]:
    (reader := _Reader(source)).read()
    return reader.clues


_SIGNS = [".MapGroup(", ".MapMethods(", *(f".{verb}(" for verb in _VERBS if verb != "Map")]
FRAMEWORKS = (Framework(read, ["csharp"], signs=[*_SIGNS, *_BUILDERS]),)
