"""Nuxt's pages, and the routes of Nitro, which is its server."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Mount, Route
from domain.text.paths import folder_of, name_of, stem_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.javascript.file_routes import (
    SCRIPT,
    exports,
    folders_named,
    mount,
    router_of,
    url_path,
)
from infrastructure.languages.javascript.js_config import JsConfig

_SUFFIXES = re.compile(
    r"(?:\.(connect|delete|get|head|options|patch|post|put|trace))?(?:\.(?:dev|prod|prerender))?$"
)
_HANDLER = re.compile(r"\b(?:define\w*E|e)ventHandler\b")
_NOT_IN_A_PAGES_PATH = re.compile(r"(\.client|\.server)?\.vue$|(?<![^/])index(?=[/.])")
_OWN_PATH = re.compile(r"""definePageMeta\(\s*\{[^{}]{0,500}?\bpath:\s*["'](/[^"'\n]*)""")


def server_routes(source: Source) -> Iterator[Route]:
    if name_of(source.path).startswith("-") or not (line := exports(source).get("default")):
        return
    for folder, rest in folders_named(stem_of(source.path), "api", "routes"):
        place, method, *_ = _SUFFIXES.split(rest, maxsplit=1)
        prefix = "/api" if name_of(folder) == "api" else ""
        server = folder_of(folder)
        is_evident = name_of(server) == "server" and bool(_HANDLER.search(source.text))
        yield Route(
            line=line,
            method=method.upper() if method else ANY_METHOD,
            path=url_path(f"{prefix}/{place}".removesuffix("/index")),
            router=router_of("nitro", server),
            handler="default",
            only_if_mounted=not is_evident,
        )
        if is_evident:
            return


def pages(source: Source) -> Iterator[Route]:
    if name_of(source.path).startswith("-"):
        return
    own = next((found[1] for _, found in source.search(_OWN_PATH)), "")
    for folder, rest in folders_named(source.path, "pages"):
        place = _NOT_IN_A_PAGES_PATH.sub("", rest)
        yield Route(
            line=1,
            method="GET",
            path=own or url_path(re.sub(r"(?<![^/])_(\w*)", r"[\1]", place)),  # Nuxt 2's `_id`
            router=router_of("nuxt", folder),
            handler="default",
            only_if_mounted=True,
        )


def mounts(config: Source) -> Iterator[Mount]:
    """Versions differ in where the folders are by default, so each such place is mounted."""
    settings = JsConfig(config.text).settings()
    source, server = str(settings.get("srcDir") or "."), str(settings.get("serverDir") or "")
    if name_of(config.path).startswith("nitro"):
        yield mount(config, "nitro", server or source)
        return
    for folder in [server] if server else ["server", f"{source}/server"]:
        yield mount(config, "nitro", folder)
    if settings.get("pages") is not False:
        for folder in [source] if settings.get("srcDir") else [".", "app"]:
            yield mount(config, "nuxt", f"{folder}/pages")


FRAMEWORKS = (
    Framework(server_routes, paths=rf"(api|routes)/.*{SCRIPT}", signs=["default"]),
    Framework(pages, paths=r"pages/.*\.vue"),
    Framework(mounts, paths=rf"(nuxt|nitro)\.config{SCRIPT}"),
)
