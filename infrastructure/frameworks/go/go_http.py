"""net/http and gin."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, Clue, Mount, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import ancestors, line_of

if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_CHAIN = 16


def read(source: Source) -> Iterator[Clue]:
    groups = set()
    for match in source.matches("go/go_http.scm"):
        line, router = line_of(match["router"]), _router(source, match["router"])
        if "function" in match:
            if router in groups:
                yield Mount(
                    line=line, router=router, prefix="", child=name_of(source, match["function"])
                )
            continue
        verb, given = source.written(match["verb"]), Arguments(source, match["arguments"])
        if verb == "Group" and (prefix := given.string(0)) is not None:
            groups.add(group := _holder(source, match["call"]))
            yield Mount(line=line, router=router, prefix=prefix, child=group)
        elif len(given.positional) > 1:
            for method, path in _patterns(source, verb, given):
                yield Route(
                    line=line,
                    method=method,
                    path=path,
                    router=router,
                    handler=handler_of(source, given.get(-1)),
                )


def _patterns(source: Source, verb: str, given: Arguments) -> list[tuple[str, str]]:
    """Each method and path. gin may put the methods first, and net/http one before the path."""
    if verb in METHODS:
        methods, path = [verb], given.string(0)
    elif verb == "Any":  # which is also how loggers take a field
        path = given.string(0)
        methods = [ANY_METHOD] if path is not None and path[:1] in ("", "/") else []
    elif len(given.positional) > 2:
        methods = re.findall("|".join(METHODS), source.written(given.get(0)).upper())
        path = given.string(1)
    else:
        method, _, path = (given.string(0) or "").rpartition(" ")
        methods = [method.strip() or ANY_METHOD] if path.startswith(("/", "$")) else []
    return [(method, path) for method in methods if path is not None]


def _router(source: Source, node: "Node") -> str:
    """A group that no variable holds is named by where its call ends. `Use` returns its router."""
    for _ in range(LONGEST_CHAIN):
        callee = node.child_by_field_name("function")
        if not (callee and source.written(callee.child_by_field_name("field")) == "Use"):
            break
        node = callee.children[0]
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
