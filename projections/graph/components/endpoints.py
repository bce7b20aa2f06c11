"""Endpoints: each route under the prefixes of every router that it is mounted in."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from domain.maps.clues import Request, Route
from domain.maps.endpoints import RouteTable
from domain.packs.corpus import Relation, Shape
from domain.text.paths import Purpose
from projections.graph.components.component import ComponentCollector, declared
from projections.graph.components.controllers import Controllers
from projections.graph.components.routers import Routers
from projections.graph.components.services import ServiceFolders
from projections.graph.linking.declarations import MOST_NAMESAKES
from projections.graph.linking.outline import Symbol

_BASE_URL = re.compile(r"^\$\{[\w.]+\}")


def detect_endpoints(
    collector: ComponentCollector, folders: ServiceFolders, purposes: Sequence[Purpose]
) -> None:
    routers, controllers, routes = Routers(collector, folders), Controllers(collector), []
    handlers: dict[str, Symbol] = {}
    for found in collector.clues:
        if isinstance(route := found.clue, Route):
            for path, namespace in routers.places(found, route):
                endpoint = declared(Shape.ENDPOINT, f"{route.method} {path}", found)
                key = collector.add(
                    replace(endpoint, service=folders.service_name(collector.paths[found.file]))
                )
                routes.append((route.method, path, key))
                handlers[key], is_known = controllers.handler(found, route, namespace)
                collector.add_edge(
                    found, Relation.HANDLES, key, source=handlers[key], certain=is_known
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
