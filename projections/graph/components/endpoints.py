"""Endpoints: each route under the prefixes of every router that it is mounted in."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from domain.maps.clues import Constant, Mount, Prefix, Request, Route
from domain.maps.endpoints import RouteTable, route_path
from domain.packs.corpus import Relation, Shape
from domain.text.paths import Purpose
from projections.graph.components.component import ComponentCollector, declared
from projections.graph.components.services import ServiceFolders
from projections.graph.linking.declarations import MOST_NAMESAKES
from projections.graph.linking.outline import Symbol
from projections.graph.linking.resolved_clues import EVERY_FILE, ResolvedClue, Router

MOST_MOUNTS = 16
"""How many routers deep a route is followed, and at how many places it is shown."""

_CONSTANT = re.compile(r"\$\{(?:\w+\.)*(\w+)\}")
_BASE_URL = re.compile(r"^\$\{[\w.]+\}")


def detect_endpoints(
    collector: ComponentCollector, folders: ServiceFolders, purposes: Sequence[Purpose]
) -> None:
    routers, routes = _Routers(collector, folders), []
    handlers: dict[str, Symbol] = {}
    for found in collector.clues:
        if isinstance(route := found.clue, Route):
            for path in routers.paths(found, route):
                endpoint = declared(Shape.ENDPOINT, f"{route.method} {path}", found)
                key = collector.add(
                    replace(endpoint, service=folders.service_name(collector.paths[found.file]))
                )
                routes.append((route.method, path, key))
                handlers[key] = found.target or Symbol(found.file, found.part)
                is_known = not found.is_guess
                collector.add_edge(
                    found, Relation.HANDLES, key, source=found.target, certain=is_known
                )
    table = RouteTable(dict.fromkeys(routes))
    for found in collector.clues if routes else ():
        if isinstance(request := found.clue, Request):
            keys = table.find(
                request.method, _BASE_URL.sub("", routers.expanded(found, request.path))
            )
            is_test = purposes[found.file] == Purpose.TEST
            for key in keys if len(keys) <= MOST_NAMESAKES else ():
                relation = Relation.TESTS if is_test else Relation.DEPENDS_ON
                collector.add_edge(found, relation, key, certain=False)
                collector.add_edge(found, relation, handlers[key], certain=False)


class _Routers:
    def __init__(self, collector: ComponentCollector, folders: ServiceFolders) -> None:
        self._collector, self._folders = collector, folders
        self._mounts: dict[Router, list[tuple[Mount, ResolvedClue]]] = defaultdict(list)
        self._prefixes: dict[Router, tuple[Prefix, ResolvedClue]] = {}
        self._constants: dict[str, dict[int, str]] = defaultdict(dict)
        self._known: dict[Router, list[str]] = {}
        for found in collector.clues:
            match clue := found.clue:
                case Mount() if found.child and found.child != found.router:
                    child = self._router_of(replace(found, router=found.child))
                    self._mounts[child].append((clue, found))
                case Prefix():
                    self._prefixes[self._router_of(found)] = clue, found
                case Constant():
                    self._constants[clue.name].setdefault(found.file, clue.value)

    def paths(self, found: ResolvedClue, route: Route) -> list[str]:
        router, path = self._router_of(found), self.expanded(found, route.path)
        starts = (
            self._starts(router, 0) if router in self._mounts or not route.only_if_mounted else []
        )
        return list(dict.fromkeys(route_path(one, path) for one in starts))

    def expanded(self, found: ResolvedClue, path: str) -> str:
        """Fill in each constant that this file sets, or that has only one value anywhere."""

        def value(match: re.Match[str]) -> str:
            values = self._constants.get(match[1], {})
            if found.file in values or len(set(values.values())) == 1:
                return values.get(found.file, next(iter(values.values())))
            return match[0]

        return _CONSTANT.sub(value, path)

    def _router_of(self, found: ResolvedClue) -> Router:
        assert found.router
        if found.router.file != EVERY_FILE:
            return found.router
        service = self._folders.service_name(self._collector.paths[found.file])
        return found.router._replace(name=f"{found.router.name} {service}")

    def _starts(self, router: Router, depth: int) -> list[str]:
        """What goes before a router's paths, for each place where it is mounted."""
        if router not in self._known:
            self._known[router] = []  # a cycle of mounts leads nowhere
            self._known[router] = self._find_starts(router, depth)[:MOST_MOUNTS]
        return self._known[router]

    def _find_starts(self, router: Router, depth: int) -> list[str]:
        prefix = self._prefixes.get(router)
        own = self.expanded(prefix[1], prefix[0].prefix) if prefix else ""
        # A function's variable that nothing mounts is what the function is given or gives back.
        mounts = self._mounts.get(router) or self._mounts.get(router._replace(name=""), [])
        starts = [
            f"{start}/{self.expanded(found, mount.prefix)}/{'' if mount.replaces_prefix else own}"
            for mount, found in (mounts if depth < MOST_MOUNTS else ())
            for start in self._starts(self._router_of(found), depth + 1)
        ]
        return starts or [own]
