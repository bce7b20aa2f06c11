"""Axum, with the routers of aide and utoipa that wrap it.

A router is a value that chains of calls add to. Each that is made gets a name here, and one that
its function does not mount is the function's own: what it is given, or gives back.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, Mount, Route
from domain.maps.endpoints import METHODS
from domain.maps.facts import PartKind
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, string_of
from infrastructure.languages import line_of
from infrastructure.languages.rust_modules import inline_modules

if TYPE_CHECKING:
    from tree_sitter import Node

DEEPEST_NESTING = 32

_ROUTES = ("route", "route_with_tsr", "route_service", "api_route", "api_route_with")
_MOUNTS = ("merge", "nest", "nest_service", "nest_api_service")
_STEPS = (*_ROUTES, *_MOUNTS, "routes")
_VARIABLE = re.compile(r"\$\{([\w.]+\.)?[a-z_]+\}")
_FORMATTED = re.compile(r'format!\(\s*"([^"]*)",?(.*)\)', re.DOTALL)
_VERB = re.compile(rf"({'|'.join(METHODS).lower()}|any|on)(_with|_service)?")
_GENERICS = re.compile(r"::<.*>|\s", re.DOTALL)
_NEW = re.compile(r"Router\.(new|default|with_openapi)$")
_WRAPPERS = ("await_expression", "try_expression", "parenthesized_expression")
_DOCUMENTED = re.compile(
    r"""#\[utoipa::path\(\s*(\w+|method\([\w, ]+\)),[^\[\]]{0,400}?\bpath *= *"([^"]*)\""""
)

_Step = tuple[str, "Node", Arguments]
"""A method's name, its node and its arguments."""


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._variables: dict[str, str] = {}
        self._values: dict[str, Node] = {}
        self._read: set[int] = set()
        self._in_module: dict[str, str] = {}
        self.clues: list[Route | Mount] = []

    def read(self) -> None:
        passed_over = 0
        members: dict[str, dict[str, str]] = {}
        for part in self._source.facts.parts:
            if part.receiver[:1].islower():  # an inline module's, named apart from a namesake
                members.setdefault(part.receiver, {})[part.name] = f"{part.receiver}.{part.name}"
        for match in self._source.matches("rust/axum.scm"):
            if tests := match.get("tests"):
                passed_over = max(passed_over, tests.end_byte)
            elif "function" in match:
                self._variables, self._values = {}, {}
                around = inline_modules(match["function"]) if members else []
                module = ".".join(
                    self._source.written(one.child_by_field_name("name")) for one in around
                )
                self._in_module = members.get(module, {})
            elif (value := match["value"]).start_byte >= passed_over and value.id not in self._read:
                name = self._source.written(match.get("variable"))
                start, steps = self._chain(value)
                if name or any(step[0] in _STEPS for step in steps):
                    self._assign(name, value, start, steps)

    def _assign(self, name: str, value: "Node", start: "Node", steps: list[_Step]) -> None:
        is_router = any(step[0] in _STEPS for step in steps) or _NEW.search(self._name(start))
        starts = [self._name(self._chain(one)[0]) for one in _results(start) or [start]]
        if is_router or any(one in self._variables for one in starts):
            self._variables[name] = self._router(value, 0)
        else:
            # What a call gives back may be a router, but that shows only when it is used as one.
            self._variables.pop(name, None)
            self._values[name] = value

    def _router(self, node: "Node", depth: int) -> str:
        """Read an expression whose value is a router, and give that router's name."""
        start, steps = self._chain(node)
        router = self._start(start, depth) if depth < DEEPEST_NESTING else ""
        for verb, at, given in steps if router else ():
            line, last = line_of(at.children[-1]), given.get(-1)
            path = "" if verb in ("merge", "routes") else self._path(given.get(0))
            if last is None or path is None:
                continue
            if verb in _MOUNTS:
                # A prefix that is wholly a variable is a setting, and by default there is none.
                prefix = "" if _VARIABLE.fullmatch(path) else path
                self._mount(line, router, prefix, self._router(last, depth + 1))
            elif verb == "routes" and last.type == "macro_invocation":
                for child in re.findall(r"[\w:]+", self._source.written(last.children[-1])):
                    self._mount(line, router, "", child.replace("::", "."))
            elif verb in _ROUTES and not _VARIABLE.fullmatch(path):
                for method, handler in self._handlers(given.get(1)):
                    self.clues.append(Route(line, method, path, router, handler))
        return router

    def _start(self, start: "Node", depth: int) -> str:
        name, router, line = self._name(start), f"router{start.start_byte}", line_of(start)
        if start.type == "identifier":
            if name in self._values and name not in self._variables:
                self._variables[name] = self._router(self._values.pop(name), depth + 1)
            return self._variables.setdefault(name, router)
        for result in _results(start):
            self._mount(line, router, "", self._router(result, depth + 1))
        if start.type == "call_expression" and name and not _NEW.search(name):
            self._mount(line, router, "", name)
            for given in Arguments(self._source, start.child_by_field_name("arguments")).positional:
                self._mount(line, router, "", self._variables.get(self._source.written(given), ""))
        return router

    def _mount(self, line: int, router: str, prefix: str, child: str) -> None:
        if child:
            self.clues.append(Mount(line=line, router=router, prefix=prefix, child=child))

    def _handlers(self, node: "Node | None") -> Iterator[tuple[str, str]]:
        """Each method of `get(list).post(create)`, with its handler's name."""
        if node is None:
            return
        start, steps = self._chain(self._values.get(self._source.written(node), node))
        first = Arguments(self._source, start.child_by_field_name("arguments"))
        for name, _, given in [(self._name(start).rpartition(".")[2], start, first), *steps]:
            if (verb := _VERB.fullmatch(name)) and (handler := given.get(int(verb[1] == "on"))):
                named = self._source.written(given.get(0)) if verb[1] == "on" else verb[1].upper()
                for method in re.findall("|".join((*METHODS, ANY_METHOD)), named):
                    yield method, self._name(self._chain(handler)[0])

    def _chain(self, node: "Node") -> tuple["Node", list[_Step]]:
        """What a chain of method calls starts from, and those calls in order."""
        steps: list[_Step] = []
        while True:
            callee = node.children[0] if node.type == "call_expression" else None
            if callee and callee.type == "generic_function":
                callee = callee.children[0]
            if callee and callee.type == "field_expression":
                self._read.add(node.id)
                given = Arguments(self._source, node.child_by_field_name("arguments"))
                steps.append((self._source.written(callee.children[-1]), callee, given))
                node = callee.children[0]
            elif node.type in _WRAPPERS and node.named_children:
                node = node.named_children[0]
            else:
                return node, steps[::-1]

    def _name(self, node: "Node") -> str:
        """The dotted name that an expression is, or calls."""
        named = node.child_by_field_name("function") if node.type == "call_expression" else node
        name = _GENERICS.sub("", self._source.written(named)).replace("::", ".")
        name = self._in_module.get(name, name)
        return re.sub(r"^Self\b", "self", name) if re.fullmatch(r"[\w.#]+", name) else ""

    def _path(self, node: "Node | None") -> str | None:
        written = self._source.written(node).lstrip("&").removesuffix(".as_str()")
        if re.fullmatch(r"[\w.:]+", written):
            return f"${{{written.replace('::', '.')}}}"
        if formatted := _FORMATTED.fullmatch(written):
            values = iter(re.findall(r"[\w.]+", formatted[2].replace("::", ".")))
            return re.sub(
                r"(\{\{|\}\})|\{(\w*)\}",
                lambda one: one[1][0] if one[1] else f"${{{one[2] or next(values, 'value')}}}",
                formatted[1],
            )
        path = string_of(self._source, node)
        return path if path and path.startswith("/") else None


def _results(node: "Node") -> list["Node"]:
    """What a block, an `if` or a `match` may give, one step further in."""
    children = [child for child in node.named_children if not child.is_extra]
    if node.type in ("if_expression", "match_expression"):
        return children[1:]
    if node.type in ("block", "else_clause", "match_arm", "expression_statement"):
        return children[-1:]
    return children if node.type == "match_block" else []


def read(source: Source) -> list[Route | Mount]:
    (reader := _Reader(source)).read()
    return reader.clues


def documented(source: Source) -> Iterator[Route]:
    """The routes that utoipa's `routes!` takes from a handler's attribute."""
    starts = sorted(part.lines[0] for part in source.parts(PartKind.FUNCTION))
    for line, route in source.search(_DOCUMENTED):
        for start in starts[(at := bisect_left(starts, line)) : at + 1]:
            for method in re.findall("|".join(METHODS), route[1].upper().removeprefix("METHOD")):
                yield Route(start, method, route[2], only_if_mounted=True)


FRAMEWORKS = (
    Framework(read, ["rust"], signs=["axum", "Router"]),
    Framework(documented, ["rust"], signs=["#[utoipa::path("]),
)
