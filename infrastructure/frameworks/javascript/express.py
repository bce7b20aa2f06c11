"""Express."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, Clue, Mount, Route
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_CHAIN = 64

_ROUTER = re.compile(r"^$|(^|\.)app$|router$|routes?$", re.IGNORECASE)
_CREATED = re.compile(r"= (?:new )?(?:express|(?:express\.|require\(.express.\)\.)?Router)\(")
_NEVER_HANDLERS = ("object", "string", "number", "array")


def read(source: Source) -> Iterator[Clue]:
    created = {
        word
        for line, _ in source.search(_CREATED)
        for word in re.findall(r"[\w$.]+", source.lines[line - 1][:200].partition("=")[0])
    }
    entries, looping = [], ""
    for match in source.matches("javascript/express.scm"):
        if "entry" in match:
            entries.append(match)
            continue
        router, routed = _start_of_chain(source, match["router"])
        if router is None or not (router in created or _ROUTER.search(router)):
            continue
        line, verb = line_of(match["verb"]), source.written(match["verb"])
        given = Arguments(source, match["arguments"])
        paths = given.strings(0) if len(given.positional) > 1 else []
        paths = [path for path in paths if re.match(r"[/*]|\$\{[\w.]*([A-Z_]{3}|[pP]ath)", path)]
        if verb == "use" and given.name(0).endswith(".path") and "." in given.name(1):
            looping = router
        elif verb == "use":
            for prefix in paths or [""]:
                for child in given.positional[bool(paths) :]:
                    yield _mount(source, line, router, prefix, child)
        elif (last := given.get(-1)) and last.type not in _NEVER_HANDLERS:
            method = ANY_METHOD if verb == "all" else verb.upper()
            for path in routed or paths:
                yield Route(
                    line=line,
                    method=method,
                    path=path,
                    router=router,
                    handler=handler_of(source, last),
                )
    for match in entries if looping else ():
        prefix = Arguments(source, match["entry"]).string("path") or ""
        yield _mount(source, line_of(match["entry"]), looping, prefix, match["child"])


def _start_of_chain(source: Source, node: "Node") -> tuple[str | None, list[str]]:
    """The router that a chain of calls starts from, and the paths of a `.route()` on the way."""
    paths: list[str] = []
    for _ in range(LONGEST_CHAIN):
        if node.type not in ("call_expression", "new_expression"):
            return name_of(source, node) or None, paths
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if callee is None or source.written(callee) in ("express", "Router", "express.Router"):
            return "", paths
        if source.written(callee.child_by_field_name("property")) == "route":
            paths = Arguments(source, node.child_by_field_name("arguments")).strings(0)
        if (inner := callee.child_by_field_name("object")) is None:
            break
        node = inner
    return None, paths


def _mount(source: Source, line: int, router: str, prefix: str, child: "Node") -> Mount:
    if (name := name_of(source, child)) == "require":
        module = Arguments(source, child.child_by_field_name("arguments")).string(0)
        return Mount(line=line, router=router, prefix=prefix, child="default", module=module or "")
    return Mount(line=line, router=router, prefix=prefix, child=name or "?")


FRAMEWORKS = (Framework(read, ["javascript"], signs=["express", "Router", "router.", "app."]),)
