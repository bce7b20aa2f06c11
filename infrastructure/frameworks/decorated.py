"""FastAPI and Flask. A file of routes often imports neither, so they are read as one."""

from collections.abc import Iterator

from domain.clues import Clue, Mount, Prefix, Route
from domain.routes import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import line_of

_ROUTES = ("route", "api_route", "add_api_route", "add_url_rule")


def read(source: Source) -> Iterator[Clue]:
    for match in source.matches("decorated.scm"):
        line, verb = line_of(match["verb"]), source.written(match["verb"])
        router, given = name_of(source, match["router"]), Arguments(source, match["arguments"])
        prefix, path = given.string("prefix", "url_prefix"), given.string(0, "path", "rule")
        if verb in ("APIRouter", "Blueprint"):
            yield Prefix(line, router, prefix or "")
        elif verb in ("include_router", "register_blueprint"):
            replaces = verb == "register_blueprint" and prefix is not None
            yield Mount(line, router, prefix or "", given.name(0, "router"), "", replaces)
        elif path is None or path[:1] not in "/$" or router.endswith("mock"):
            continue
        elif verb == "mount":
            yield Mount(line, router, path, given.name(1, "app"))
        elif verb in _ROUTES:
            view = given.get("view_func", 2) if verb == "add_url_rule" else given.get(1, "endpoint")
            for method in given.strings("methods") or ["GET"]:
                yield Route(line, method.upper(), path, router, handler_of(source, view))
        elif verb.upper() in (*METHODS, "WEBSOCKET"):
            yield Route(line, verb.upper(), path, router)


FRAMEWORKS = (
    Framework(
        read,
        languages=["python"],
        signs=["fastapi", "flask", "route(", "router.", "@app.", "bp.", "@api.", "blueprint"],
    ),
)
