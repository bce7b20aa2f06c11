"""Rails' routes. Each call of the routing language is read within the scope of those around it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, SHARED, Mount, Route
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.inflection import plural, singular
from infrastructure.frameworks.ruby.rails_controllers import API_ONLY
from infrastructure.frameworks.ruby.ruby_calls import UNREAD, Call, Options
from infrastructure.languages import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

MOST_STEPS = 200_000
"""Concerns that use one another can ask for any number of routes."""
MOST_SPELLINGS = 16
"""Of one path with optional parts."""

_DRAWN = r"(^|/)config/routes/.+\.rb"
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_FORMAT = re.compile(r"\(\.:format\)|\.:format$")
_ACTIONS = (
    ("index", "GET", "collection", ""),
    ("create", "POST", "collection", ""),
    ("new", "GET", "new", ""),
    ("edit", "GET", "member", "edit"),
    ("show", "GET", "member", ""),
    ("update", "PATCH", "member", ""),
    ("update", "PUT", "member", ""),
    ("destroy", "DELETE", "member", ""),
)
_AT_THE_RESOURCE = ("index", "create", "new", "show", "update", "destroy")
_LEVELS = ("collection", "member", "new", "nested")
_OF_ONE_RESOURCE = ("as", "controller", "path", "only", "except", "param", "concerns")


@dataclass(frozen=True)
class _Resource:
    path: str
    member: str
    nested: str
    is_single: bool


@dataclass(frozen=True)
class _Scope:
    router: str
    path: str = ""
    module: str = ""
    shallow_path: str = ""
    options: Options = field(default_factory=dict)
    """What the calls within take as given."""
    variables: dict[str, str] = field(default_factory=dict)
    resource: _Resource | None = None
    level: str = ""
    """`resource` directly in a resource's block, or else one of `_LEVELS`."""

    def within(self, options: Options) -> "_Scope":
        kept = dict(options)
        path, module = ("/".join(kept.pop(name, ())) for name in ("path", "module"))
        shallow = "/".join(kept.pop("shallow_path", [] if self.level == "nested" else [path]))
        inherited = self.options
        if "only" in kept or "except" in kept:
            inherited = {name: inherited[name] for name in inherited.keys() - {"only", "except"}}
        return replace(
            self,
            path=f"{self.path}/{path}" if path else self.path,
            module=posixpath.join(self.module, module),
            shallow_path=f"{self.shallow_path}/{shallow}",
            options=inherited | kept,
        )

    def at(self, level: str) -> "_Scope":
        if not (resource := self.resource):
            return self
        is_shallow = self.option("shallow") == "true" and not resource.is_single
        start = self.shallow_path if is_shallow and level in ("member", "nested") else self.path
        ends = {"member": resource.member, "nested": resource.nested, "new": "new"}
        return replace(self, path=f"{start}/{resource.path}/{ends.get(level, '')}", level=level)

    def nested(self) -> "_Scope":
        return self.at("nested") if self.level == "resource" else self

    def option(self, name: str) -> str:
        return "".join(self.options.get(name, ())[:1])


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._concerns: dict[str, Node] = {}
        self._pending: list[tuple[Node, _Scope | None]] = []

    def read(self, root: "Node") -> Iterator[Route | Mount]:
        is_drawn = re.search(f"{_DRAWN}$", self._source.path)
        self._pending.append((root, _Scope(SHARED + self._source.path) if is_drawn else None))
        for _ in range(MOST_STEPS):
            if not self._pending:
                return
            node, scope = self._pending.pop()
            if node.type in ("call", "identifier"):
                call = Call(self._source, node, scope.variables if scope else {})
                yield from self._call(call, line_of(node), scope)
            elif node.type == "method":
                name = self._source.written(node.child_by_field_name("name"))
                self._concerns[f"def {name}"] = node.child_by_field_name("body") or node.children[0]
            else:
                self._pending += [(child, scope) for child in reversed(node.named_children)]
        from infrastructure.syntax import ParseFailure  # only a parser's process loads tree-sitter

        raise ParseFailure

    def _enter(self, block: "Node | None", scope: _Scope | None) -> None:
        if block:
            self._pending.append((block, scope))

    def _call(self, call: Call, line: int, scope: _Scope | None) -> Iterator[Route | Mount]:
        first = "".join(call.values[:1])
        if call.receiver.endswith(".routes") and call.name in ("draw", "append", "prepend"):
            owner = call.receiver.removesuffix(".routes").lstrip(":")
            self._enter(call.block, _Scope(SHARED + owner if owner.endswith("Engine") else ""))
        elif scope and (turns := call.turns()):
            for turn in turns:
                self._enter(call.block, replace(scope, variables=scope.variables | turn))
        elif scope is None or (call.receiver and not call.receiver.isidentifier()):
            self._enter(call.block, scope)
        elif call.name.upper() in METHODS or call.name in ("match", "root"):
            yield from _matched(call, line, scope) if not call.receiver[:1].isupper() else ()
        elif call.name in ("resources", "resource"):
            for name in call.values:
                yield from self._resources(call, line, scope.nested(), name)
        elif call.name == "draw":
            folder = re.sub(r"routes(/.+)?\.rb$", "routes", self._source.path)
            yield from _mounts(line, scope.nested(), "", f"{folder}/{first}.rb")
        elif call.name == "mount":
            engine, path = call.arrow or (first, "".join(call.options.get("at", ())))
            yield from _mounts(line, scope.nested(), path, engine)
        elif call.name == "concern" and call.block:
            self._concerns[first] = call.block
        elif call.name == "concerns":
            for name in call.values:
                self._enter(self._concerns.get(name), scope)
        else:
            self._enter(self._concerns.get(f"def {call.name}"), scope)
            self._enter(call.block, _inside(call, scope))

    def _resources(self, call: Call, line: int, around: _Scope, name: str) -> Iterator[Route]:
        own = {key: call.options[key] for key in _OF_ONE_RESOURCE if key in call.options}
        scope = around.within({key: call.options[key] for key in call.options.keys() - own.keys()})
        is_single = call.name == "resource"
        if name == UNREAD:
            return

        def option(key: str, default: str) -> str:
            return "".join(own.get(key, [default]))

        parameter = option("param", "id")
        resource = _Resource(
            path=option("path", name),
            member="" if is_single else f":{parameter}",
            nested="" if is_single else f":{singular(option('as', name))}_{parameter}",
            is_single=is_single,
        )
        controller = option("controller", plural(name) if is_single else name)
        scope = replace(
            scope.within({"controller": [controller]}), resource=resource, level="resource"
        )
        self._enter(call.block, scope)
        for concern in own.get("concerns", ()):
            self._enter(self._concerns.get(concern), scope)
        limits = own if "only" in own or "except" in own else scope.options
        left_out = [*limits.get("except", ()), "index" if is_single else ""]
        for action, method, level, end in _ACTIONS:
            if action in limits.get("only", [action]) and action not in left_out:
                unless = API_ONLY if action in ("new", "edit") and "only" not in limits else ""
                yield from _routes(line, scope.at(level), method, end, f"#{action}", unless)


def _inside(call: Call, scope: _Scope) -> _Scope:
    """The scope of a call's block. Constraints, loops and unknown helpers leave it as it is."""
    values = ["${prefix}" if one == UNREAD else one for one in call.values]
    match call.name:
        case "namespace":
            return scope.nested().within({"path": values, "module": values} | call.options)
        case "scope" | "with_options":
            return scope.within(({"path": values} if values else {}) | call.options)
        case "controller":
            return scope.within({"controller": values})
        case "shallow":
            return scope.within({"shallow": ["true"]})
    return scope.at(call.name) if call.name in _LEVELS else scope


def _matched(call: Call, line: int, around: _Scope) -> Iterator[Route]:
    given = dict(call.options)
    written, names = given.pop("path", None), call.values
    if call.name == "root":
        given, names = {"to": names} | given if names else given, [""]
    elif call.arrow:
        given["to"], names = [call.arrow[1]], [call.arrow[0]]
    scope = around.within(given)
    if scope.level == "resource" and scope.resource:
        usual = "member" if scope.resource.is_single else "nested"
        scope = scope.at("collection" if call.name == "root" else scope.option("on") or usual)
    verbs = scope.options.get("via", []) if call.name == "match" else [call.name]
    methods = [{"all": ANY_METHOD, "root": "GET"}.get(verb, verb.upper()) for verb in verbs]
    for name in names:
        is_bare = name in call.symbols and name in _AT_THE_RESOURCE and scope.level in _LEVELS[:3]
        path = "".join(written) if written else "" if is_bare else name
        for method in methods if path != UNREAD else ():
            verb = ANY_METHOD if method == UNREAD else method
            yield from _routes(line, scope, verb, path, _target(scope, name))


def _target(scope: _Scope, name: str) -> str:
    """`controller#action`, of which either may be missing, or `UNREAD` for a Rack application."""
    if to := scope.option("to"):
        return to if "#" in to or not to.islower() else f"{to}#{scope.option('action')}"
    plain = _FORMAT.sub("", name).replace("-", "_").lstrip("/")
    if not scope.option("action") and re.fullmatch(r"\w+/[\w/]+", plain):
        return "#".join(plain.rsplit("/", 1))
    return f"#{scope.option('action') or plain}"


def _routes(
    line: int, scope: _Scope, method: str, path: str, target: str, unless: str = ""
) -> Iterator[Route]:
    controller, is_action, action = target.partition("#")
    name = posixpath.join(scope.module, controller or scope.option("controller"))
    handler = f"{SHARED}{name}#{action}" if is_action else ""
    for spelling in _spellings(f"{scope.path}/{path}"):
        yield Route(line, method, spelling, scope.router, handler, unless=unless)


def _mounts(line: int, scope: _Scope, path: str, child: str) -> Iterator[Mount]:
    for prefix in _spellings(f"{scope.path}/{path}"):
        yield Mount(line, scope.router, prefix, SHARED + child, namespace=scope.module)


def _spellings(path: str) -> list[str]:
    """A path without and with each of its optional parts."""
    paths = [_FORMAT.sub("", path)]
    while any(map(_OPTIONAL.search, paths)):
        longer = (_OPTIONAL.sub(kept, one, count=1) for one in paths for kept in ("", r"\1"))
        paths = list(dict.fromkeys(longer))[:MOST_SPELLINGS]
    return paths


def read(source: Source) -> Iterator[Route | Mount]:
    return _Reader(source).read(source.syntax.root) if source.syntax else iter(())


FRAMEWORKS = (
    Framework(read, ["ruby"], signs=[".routes.draw", ".routes.append", ".routes.prepend"]),
    Framework(read, paths=_DRAWN),
)
