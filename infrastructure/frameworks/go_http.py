"""net/http and gin."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.clues import ANY_METHOD, Clue, Mount, Route
from domain.routes import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import ancestors, line_of

if TYPE_CHECKING:
    from tree_sitter import Node


def read(source: Source) -> Iterator[Clue]:
    groups = set()
    for match in source.matches("go_http.scm"):
        line, router = line_of(match["router"]), _router(source, match["router"])
        if "function" in match:
            if router in groups:
                yield Mount(line, router, "", name_of(source, match["function"]))
            continue
        verb, given = source.written(match["verb"]), Arguments(source, match["arguments"])
        if (path := given.string(0)) is None:
            continue
        if verb == "Group":
            groups.add(group := _holder(source, match["call"]))
            yield Mount(line, router, path, group)
        elif len(given.positional) > 1:
            method, _, path = path.rpartition(" ")  # a pattern of net/http may start with one
            if path in METHODS:
                method, path = path, given.string(1) or ""
            if path[:1] in "/$":
                method = verb if verb in METHODS else method.strip() or ANY_METHOD
                yield Route(line, method, path, router, handler_of(source, given.get(-1)))


def _router(source: Source, node: "Node") -> str:
    """A group that no variable holds goes by where its call ends."""
    return f"group{node.end_byte}" if node.type == "call_expression" else name_of(source, node)


def _holder(source: Source, group: "Node") -> str:
    """The variable or the function that a new group is given to."""
    for node in ancestors(group, most=2):
        if node.type in ("short_var_declaration", "assignment_statement"):
            return name_of(source, node.child_by_field_name("left"))
        if node.type == "argument_list":
            return name_of(source, node.prev_sibling)
    return _router(source, group)


FRAMEWORKS = (Framework(read, ["go"], signs=['"net/http"', "gin-gonic/gin"]),)
