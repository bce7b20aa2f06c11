"""FastAPI, and Flask with its REST extensions. They share a reader: routes often import neither."""

from collections.abc import Iterator

from domain.maps.clues import EACH_METHOD, Clue, Mount, Prefix, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import Arguments, handler_of, name_of
from infrastructure.languages import line_of

_ROUTES = ("route", "api_route", "add_api_route", "add_url_rule")


def read(source: Source) -> Iterator[Clue]:
    for match in source.matches("python/decorated.scm"):
        line, verb = line_of(match["verb"]), source.written(match["verb"])
        router, given = name_of(source, match["router"]), Arguments(source, match["arguments"])
        prefix, path = given.string("prefix", "url_prefix"), given.string(0, "path", "rule")
        if verb.endswith(("Router", "Blueprint", "Api")):
            yield Prefix(line, router, prefix or "")
            if verb == "Api":
                yield Mount(line=line, router=given.name(0, "app"), prefix="", child=router)
        elif verb == "add_namespace":
            yield Mount(
                line=line, router=router, prefix=given.string(1, "path") or "", child=given.name(0)
            )
        elif verb == "add_resource" and len(given.positional) > 1:
            yield Route(
                line=line,
                method=EACH_METHOD,
                path=given.string(1) or "",
                router=router,
                handler=given.name(0),
            )
        elif verb in ("include_router", "register_blueprint"):
            replaces = verb == "register_blueprint" and prefix is not None
            yield Mount(
                line=line,
                router=router,
                prefix=prefix or "",
                child=given.name(0, "router"),
                replaces_prefix=replaces,
            )
        elif given.get("view_func") and given.name(0) == router:
            for one in given.strings(1, "rule", "routes"):
                yield from _routes(
                    line, one, router, given, handler_of(source, given.get("view_func"))
                )
        elif path is None or path[:1] not in "/$" or router.endswith("mock"):
            continue
        elif verb == "mount":
            yield Mount(line=line, router=router, prefix=path, child=given.name(1, "app"))
        elif verb in _ROUTES:
            view = given.get("view_func", 2) if verb == "add_url_rule" else given.get(1, "endpoint")
            yield from _routes(line, path, router, given, handler_of(source, view))
        elif verb.upper() in (*METHODS, "WEBSOCKET"):
            yield Route(line=line, method=verb.upper(), path=path, router=router)


def _routes(line: int, path: str, router: str, given: Arguments, view: str) -> Iterator[Route]:
    for method in given.strings("methods") or [EACH_METHOD]:
        yield Route(line=line, method=method.upper(), path=path, router=router, handler=view)


FRAMEWORKS = (
    Framework(
        read,
        languages=["python"],
        signs=["fastapi", "flask", "route(", "router.", "@app.", "bp.", "@api.", "blueprint"],
    ),
)
