"""FastAPI, and Flask with its REST extensions. Routes often import neither, so both are one."""

from collections.abc import Iterator

from domain.maps.clues import EACH_METHOD, Clue, Mount, Prefix, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import line_of

_ROUTES = ("route", "api_route", "add_api_route", "add_url_rule")


def read(source: Source) -> Iterator[Clue]:
    for match in source.matches("decorated.scm"):
        line, verb = line_of(match["verb"]), source.written(match["verb"])
        router, given = name_of(source, match["router"]), Arguments(source, match["arguments"])
        prefix, path = given.string("prefix", "url_prefix"), given.string(0, "path", "rule")
        if verb.endswith(("Router", "Blueprint", "Api")):
            yield Prefix(line, router, prefix or "")
            if verb == "Api":
                yield Mount(line, given.name(0, "app"), "", router)
        elif verb == "add_namespace":
            yield Mount(line, router, given.string(1, "path") or "", given.name(0))
        elif verb == "add_resource" and len(given.positional) > 1:
            yield Route(line, EACH_METHOD, given.string(1) or "", router, given.name(0))
        elif verb in ("include_router", "register_blueprint"):
            replaces = verb == "register_blueprint" and prefix is not None
            yield Mount(line, router, prefix or "", given.name(0, "router"), "", replaces)
        elif given.get("view_func") and given.name(0) == router:
            for one in given.strings(1, "rule", "routes"):
                yield from _routes(
                    line, one, router, given, handler_of(source, given.get("view_func"))
                )
        elif path is None or path[:1] not in "/$" or router.endswith("mock"):
            continue
        elif verb == "mount":
            yield Mount(line, router, path, given.name(1, "app"))
        elif verb in _ROUTES:
            view = given.get("view_func", 2) if verb == "add_url_rule" else given.get(1, "endpoint")
            yield from _routes(line, path, router, given, handler_of(source, view))
        elif verb.upper() in (*METHODS, "WEBSOCKET"):
            yield Route(line, verb.upper(), path, router)


def _routes(line: int, path: str, router: str, given: Arguments, view: str) -> Iterator[Route]:
    for method in given.strings("methods") or [EACH_METHOD]:
        yield Route(line, method.upper(), path, router, view)


FRAMEWORKS = (
    Framework(
        read,
        languages=["python"],
        signs=["fastapi", "flask", "route(", "router.", "@app.", "bp.", "@api.", "blueprint"],
    ),
)
