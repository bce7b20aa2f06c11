"""Astro's pages and endpoints."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from domain.maps.clues import Mount, Route
from domain.text.paths import stem_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.javascript.file_routes import (
    SCRIPT,
    folders_named,
    method_routes,
    mount,
    router_of,
    url_path,
)
from infrastructure.languages.javascript.js_config import JsConfig


def read(source: Source) -> Iterator[Route]:
    is_page = source.path.endswith(".astro")
    for folder, rest in folders_named(stem_of(source.path), "pages"):
        if re.search("(^|/)_", rest):
            continue
        path = url_path(re.sub(r"(^|/)index(?=$|\.[^/]*$)", "", rest))
        page = Route(line=1, method="GET", path=path, handler="default")
        is_evident = f"/{folder}".endswith("/src/pages") and (is_page or "astro" in source.text)
        for route in [page] if is_page else method_routes(source, path, for_the_rest="ALL"):
            yield replace(route, router=router_of("astro", folder), only_if_mounted=not is_evident)


def mounts(config: Source) -> Iterator[Mount]:
    yield mount(config, "astro", f"{JsConfig(config.text).settings().get('srcDir') or 'src'}/pages")


FRAMEWORKS = (
    Framework(read, paths=r"pages/.*\.(astro|[jt]s)"),
    Framework(mounts, paths=rf"astro\.config{SCRIPT}"),
)
