"""Finding the handler that a route names in a string, such as `users#show`."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from domain.maps.clues import SHARED, Controller, Route
from domain.text.paths import ancestors_of, name_of
from projections.graph.components.component import ComponentCollector
from projections.graph.linking.outline import Symbol
from projections.graph.linking.resolved_clues import ResolvedClue

MOST_ANCESTORS = 64

_Found = tuple[Controller, ResolvedClue]


class Controllers:
    def __init__(self, collector: ComponentCollector) -> None:
        self._paths = collector.paths
        self._named: dict[str, list[_Found]] = defaultdict(list)
        self._ending: dict[str, list[_Found]] = defaultdict(list)
        for found in collector.clues:
            if isinstance(clue := found.clue, Controller):
                self._named[clue.name].append((clue, found))
                self._ending[name_of(clue.name)].append((clue, found))

    def handler(self, found: ResolvedClue, route: Route, namespace: str) -> tuple[Symbol, bool]:
        """A route's handler, and whether that is certain.

        A controller stands in for an action that it lacks, and the route's own place for a
        controller that is not in the repository.
        """
        here = Symbol(found.file, found.part)
        if not route.handler.startswith(SHARED):
            return found.target or here, not found.is_guess
        written, _, action = route.handler.removeprefix(SHARED).partition("#")
        name = posixpath.join(namespace, written).strip("/")
        exact = self._nearest(found, [name])
        # Its namespace may be set in a way that was not understood.
        alike = [
            one for one in self._ending.get(name_of(name), ()) if one[0].name.endswith(f"/{name}")
        ]
        if not (controller := exact or (alike[0] if len(alike) == 1 else None)):
            return here, False
        if member := self._action(controller, action):
            return member, bool(exact)
        return Symbol(controller[1].file, controller[1].part), False

    def _action(self, start: _Found, name: str) -> Symbol | None:
        stack = [start]
        for _ in range(MOST_ANCESTORS):
            if not stack:
                break
            controller, found = stack.pop()
            if name in found.actions:
                return found.actions[name]
            bases = (self._nearest(found, names) for names in reversed(controller.bases))
            stack += [base for base in bases if base and base[1] is not found]
        return None

    def _nearest(self, user: ResolvedClue, names: Sequence[str]) -> _Found | None:
        """The first of these that exists. Of several applications that have it, the nearest."""
        around = set(ancestors_of(self._paths[user.file]))
        return max(
            next(filter(None, map(self._named.get, names)), []),
            key=lambda one: len(around.intersection(ancestors_of(self._paths[one[1].file]))),
            default=None,
        )
