"""Where each router is mounted, and so what goes before its routes."""

import posixpath
import re
from collections import defaultdict
from typing import NamedTuple

from domain.maps.clues import Constant, Mount, Prefix, Route, Setting
from domain.maps.endpoints import route_path
from projections.graph.components.component import ComponentCollector
from projections.graph.components.services import ServiceFolders
from projections.graph.linking.resolved_clues import EVERY_FILE, ResolvedClue, Router

MOST_MOUNTS = 16
"""How many routers deep a route is followed, and at how many places it is shown."""

_CONSTANT = re.compile(r"\$\{(?:\w+\.)*(\w+)\}")


class Place(NamedTuple):
    path: str
    namespace: str
    """Where the controllers are that routes name in strings."""


_Served = tuple[Router, str]
"""A router and, if a service shares it, that service."""


class Routers:
    def __init__(self, collector: ComponentCollector, folders: ServiceFolders) -> None:
        self._collector, self._folders = collector, folders
        self._mounts: dict[Router, list[tuple[Mount, ResolvedClue]]] = defaultdict(list)
        self._prefixes: dict[_Served, tuple[Prefix, ResolvedClue]] = {}
        self._constants: dict[str, dict[int, str]] = defaultdict(dict)
        self._settings: set[tuple[str, str]] = set()
        self._known: dict[_Served, list[Place]] = {}
        for found in collector.clues:
            match clue := found.clue:
                case Mount() if found.child and found.child != found.router:
                    self._mounts[found.child].append((clue, found))
                case Prefix():
                    self._prefixes[self._router_of(found)] = clue, found
                case Constant():
                    self._constants[clue.name].setdefault(found.file, clue.value)
                case Setting():
                    self._settings.add((self._service(found), clue.name))

    def places(self, found: ResolvedClue, route: Route) -> list[Place]:
        if route.only_if_mounted and not self._own_mounts(*self._router_of(found)):
            return []
        if route.unless and (self._service(found), route.unless) in self._settings:
            return []
        path, starts = self.expanded(found, route.path), self._starts(self._router_of(found), 0)
        return list(dict.fromkeys(Place(route_path(one, path), within) for one, within in starts))

    def expanded(self, found: ResolvedClue, path: str) -> str:
        """Fill in each constant that this file sets, or that has only one value anywhere."""

        def value(match: re.Match[str]) -> str:
            values = self._constants.get(match[1], {})
            if found.file in values or len(set(values.values())) == 1:
                return values.get(found.file, next(iter(values.values())))
            return match[0]

        return _CONSTANT.sub(value, path)

    def _service(self, found: ResolvedClue) -> str:
        return self._folders.service_name(self._collector.paths[found.file])

    def _router_of(self, found: ResolvedClue) -> _Served:
        assert found.router
        return found.router, self._service(found) if found.router.file == EVERY_FILE else ""

    def _starts(self, router: _Served, depth: int) -> list[Place]:
        """What goes before a router's paths, for each place where it is mounted."""
        if router not in self._known:
            self._known[router] = []  # a cycle of mounts leads nowhere
            self._known[router] = self._find_starts(router, depth)[:MOST_MOUNTS]
        return self._known[router]

    def _find_starts(self, router: _Served, depth: int) -> list[Place]:
        own = Place("", "")
        if prefix := self._prefixes.get(router):
            own = Place(self.expanded(prefix[1], prefix[0].prefix), prefix[0].namespace)
        starts = (
            Place(
                f"{start}/{self.expanded(found, mount.prefix)}/"
                + ("" if mount.replaces_prefix else own.path),
                own.namespace or posixpath.join(namespace, mount.namespace),
            )
            for mount, found in (self._mounts_of(*router) if depth < MOST_MOUNTS else ())
            for start, namespace in self._starts(self._router_of(found), depth + 1)
        )
        return list(dict.fromkeys(starts)) or [own]

    def _mounts_of(self, router: Router, service: str) -> list[tuple[Mount, ResolvedClue]]:
        if router.file != EVERY_FILE:
            # A function's variable that nothing mounts is what the function is given or gives back.
            return self._mounts.get(router) or self._mounts.get(router._replace(name=""), [])
        # A service that does not mount its own router is a library, and others do.
        return self._own_mounts(router, service) or self._mounts.get(router, [])

    def _own_mounts(self, router: Router, service: str) -> list[tuple[Mount, ResolvedClue]]:
        mounts, is_shared = self._mounts.get(router, []), router.file == EVERY_FILE
        return [one for one in mounts if not is_shared or self._service(one[1]) == service]
