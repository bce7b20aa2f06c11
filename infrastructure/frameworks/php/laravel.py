"""Laravel's routes. Each file of them is a router, which the group that loads it mounts."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, SHARED, Clue, Controller, Mount, Prefix, Route
from domain.maps.endpoints import METHODS
from domain.maps.facts import PartKind
from domain.text.paths import folder_of, joined
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.php.laravel_resources import RESOURCES, resource_routes
from infrastructure.frameworks.php.php_calls import Call, Items, chain, items, string
from infrastructure.languages import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_ROUTER = re.compile(r"(\\?[\w\\]*\\)?Route|\$router|\$this->router")
_WITHOUT_HANDLER = {"view": "GET", "redirect": ANY_METHOD, "permanentRedirect": ANY_METHOD}
_NAMESPACE = re.compile(r"\bnamespace +([\w\\]+) *[;{]")
_PROPERTY = re.compile(r"""\$(\w*[nN]amespace) *= *["']([\w\\]+)""")
_CLASS = re.compile(r"([\w\\]+)::class")
_APPLICATION = re.compile(r"(?:(.*)/)?(?:app|bootstrap|routes)/")
_MODULE = re.compile(r"(.*?)(?:/app)?/Providers/")


@dataclass(frozen=True)
class _Group:
    prefix: str = ""
    namespace: str = ""
    controller: "Node | None" = None


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._router = source, SHARED + source.path
        self._properties = {f"${{{one[1]}}}": one[2] for _, one in source.search(_PROPERTY)}
        self._pending: list[tuple[Node, _Group]] = []

    def read(self, root: "Node") -> Iterator[Clue]:
        self._pending.append((root, _Group()))
        while self._pending:
            node, group = self._pending.pop()
            if node.type.startswith(("require", "include")):
                yield from self._loaded(node.named_children[-1:], group)
            elif node.type in ("member_call_expression", "scoped_call_expression"):
                yield from self._chain(*chain(self._source, node), group)
            else:
                self._pending += [(child, group) for child in reversed(node.named_children)]

    def _chain(self, start: str, calls: list[Call], group: _Group) -> Iterator[Clue]:
        is_router = _ROUTER.fullmatch(start)
        for index, call in enumerate(calls):
            name, _, given = call
            if not is_router:
                yield from self._settings(call, group)
                self._pending += [(node, group) for node in given.values()]
            elif name == "group" and given:
                *attributes, body = given.values()
                for one in attributes:
                    group = self._within(group, items(self._source, one))
                self._pending.append((body, group))
                yield from self._loaded(list(items(self._source, body).values()), group)
            elif name in ("prefix", "namespace", "controller") and 0 in given:
                group = self._within(group, {name: given[0]})
            elif name in RESOURCES:
                for method, path, one, action in resource_routes(self._source, *calls[index:]):
                    handler = self._handler(group, one, action)
                    yield Route(call.line, method, f"{group.prefix}/{path}", self._router, handler)
                return
            elif name.upper() in METHODS or name in ("any", "match", *_WITHOUT_HANDLER):
                yield from self._routes(call, calls[index + 1 :], group)
                return

    def _within(self, group: _Group, attributes: Items) -> _Group:
        namespace = string(self._source, attributes.get("namespace")) or ""
        for name, value in self._properties.items():
            namespace = namespace.replace(name, value)
        inner = "" if "$" in namespace else _slashed(namespace)
        return _Group(
            prefix=f"{group.prefix}/{string(self._source, attributes.get('prefix')) or ''}",
            namespace=posixpath.join(group.namespace, inner),
            controller=attributes.get("controller", group.controller),
        )

    def _routes(self, call: Call, later: list[Call], group: _Group) -> Iterator[Route]:
        name, line, given = call
        methods, first = [_WITHOUT_HANDLER.get(name, name.upper())], 0
        if name == "match":
            listed = self._source.written(given.get(0)).upper()
            methods, first = re.findall("|".join(METHODS), listed) or [ANY_METHOD], 1
        path, action = (
            string(self._source, given.get(first, given.get("uri"))),
            given.get(first + 1),
        )
        options = {one.name: one.given[0] for one in later if 0 in one.given}
        before = string(self._source, options.get("prefix")) or ""
        action = options.get("uses", action or given.get("action"))
        handler = "" if name in _WITHOUT_HANDLER else self._action(group, action)
        for method in methods if path is not None else ():
            yield Route(line, method, f"{before}/{group.prefix}/{path}", self._router, handler)

    def _action(self, group: _Group, action: "Node | None") -> str:
        pieces = items(self._source, action)
        if "uses" in pieces:
            pieces = items(self._source, pieces["uses"])
        first = pieces.get(0)
        word = string(self._source, first) or ""
        if group.controller and word.isidentifier() and 1 not in pieces:
            return self._handler(group, group.controller, word)
        method = string(self._source, pieces.get(1)) or word.partition("@")[2]
        return self._handler(group, first, method or "__invoke")

    def _handler(self, group: _Group, controller: "Node | None", method: str) -> str:
        if named := _CLASS.match(self._source.written(controller)):
            return ".".join((*(step or "/" for step in named[1].split("\\")), method))
        name = (string(self._source, controller) or "").partition("@")[0]
        return f"{SHARED}{posixpath.join(group.namespace, _slashed(name))}#{method}" if name else ""

    def _settings(self, call: Call, group: _Group) -> Iterator[Mount]:
        """The files that an application or a package says it has."""
        if call.name == "loadRoutesFrom":
            yield from self._loaded(list(call.given.values()), group)
        elif call.name == "withRouting":
            api = string(self._source, call.given.get("apiPrefix"))
            for name, prefix in (("web", ""), ("api", "api" if api is None else api)):
                files = list(items(self._source, call.given.get(name)).values())
                yield from self._loaded(files, replace(group, prefix=prefix))

    def _loaded(self, files: list["Node"], group: _Group) -> Iterator[Mount]:
        for node in files:
            if "function" in node.type and node.type != "function_call_expression":
                continue
            if path := _file(self._source.path, self._source.written(node)):
                yield Mount(
                    line=line_of(node),
                    router=self._router,
                    prefix=group.prefix,
                    child=SHARED + path,
                    replaces_prefix=True,
                    namespace=group.namespace,
                )


def _file(user: str, written: str) -> str:
    """The path that an expression such as `base_path('routes/api.php')` gives."""
    if not (named := re.search(r"""["']/?([^"']+\.php)["']""", written)):
        return ""
    top = (_MODULE if "module_path" in written else _APPLICATION).match(user)
    folder = (top[1] or "") if top else ""
    if "app_path" in written:
        folder = joined(folder, "app")
    elif not re.search(r"base_path|basePath|module_path", written):
        folder = joined(folder_of(user), "../" * len(re.findall(r"dirname\((?!__FILE__)", written)))
    return joined(folder, named[1])


def _slashed(name: str) -> str:
    return re.sub(r"\\+", "/", name)


def routes(source: Source) -> Iterator[Clue]:
    if re.search(r"(^|/)routes/api\.php$", source.path):
        yield Prefix(1, SHARED + source.path, "api")
    if source.syntax:
        yield from _Reader(source).read(source.syntax.root)


def controllers(source: Source) -> Iterator[Controller]:
    namespace = source.find(_NAMESPACE, (1, len(source.lines)))
    for part in source.parts(PartKind.CLASS):
        name = f"{namespace[1]}\\{part.name}" if namespace else part.name
        if "Controller" in name:
            yield Controller(part.lines[0], _slashed(name))


FRAMEWORKS = (
    Framework(routes, ["php"], signs=["Route::", "$router->", "loadRoutesFrom", "withRouting"]),
    Framework(routes, paths=r"(^|/)routes/.+\.php", signs=["require", "include"]),
    Framework(controllers, ["php"], signs=["Controller"]),
)
