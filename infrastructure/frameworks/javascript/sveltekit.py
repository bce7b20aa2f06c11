"""SvelteKit: pages, their form actions, and `+server` files."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from domain.maps.clues import Mount, Route
from domain.text.paths import ancestors_of, folder_of, name_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.calls import handler_of
from infrastructure.frameworks.javascript.file_routes import (
    exports,
    method_routes,
    mount,
    router_of,
    url_path,
)
from infrastructure.languages import line_of
from infrastructure.languages.config_files import as_object
from infrastructure.languages.javascript.js_config import JsConfig

_USUAL_FOLDER = re.compile(r"(^|.*?/)src/routes(?=/)")
_ESCAPE = re.compile(r"\[[xu]\+((?!d[89a-f]..)[0-9a-f]{2,5})\]")
"""A character by its number, unless it is half of one."""


def read(source: Source) -> Iterator[Route]:
    usual = _USUAL_FOLDER.match(source.path)
    for root in [usual[0]] if usual else ancestors_of(source.path):
        path = url_path(folder_of(source.path)[len(root) :])
        path = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), path)
        for route in _routes(source, path):
            yield replace(route, router=router_of("sveltekit", root), only_if_mounted=not usual)


def _routes(source: Source, path: str) -> Iterator[Route]:
    if name_of(source.path).startswith("+server"):
        yield from method_routes(source, path, for_the_rest="fallback")
    elif source.path.endswith(".svelte"):
        yield Route(line=1, method="GET", path=path, handler="default")
    else:
        exported = exports(source)
        if "load" in exported:
            yield Route(line=exported["load"], method="GET", path=path, handler="load")
        if "actions" in exported:
            yield from _actions(source, path)


def _actions(source: Source, path: str) -> Iterator[Route]:
    """A form posts to the page, and to `?/name` for any action but the default."""
    for match in source.matches("javascript/sveltekit.scm"):
        for entry in match["actions"].named_children:
            if entry.type not in ("pair", "method_definition", "shorthand_property_identifier"):
                continue
            key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
            name, value = source.written(key).strip("\"'"), entry.child_by_field_name("value")
            given = name if key == entry else handler_of(source, value)
            yield Route(
                line=line_of(entry),
                method="POST",
                path=path if name == "default" else f"{path}?/{name}",
                handler="" if given == "async" else given,
            )


def mounts(config: Source) -> Iterator[Mount]:
    files = as_object(as_object(JsConfig(config.text).settings().get("kit")).get("files"))
    folder = files.get("routes") or f"{files.get('src') or 'src'}/routes"
    yield mount(config, "sveltekit", str(folder))


FRAMEWORKS = (
    Framework(read, paths=r"/\+(page(@[^/]*)?\.svelte|(page|page\.server|server)\.[jt]s)"),
    Framework(mounts, paths=r"svelte\.config\.[cm]?[jt]s", signs=["files"]),
)
