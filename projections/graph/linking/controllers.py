"""What a class has for routes along with what it inherits: actions, prefixes and constants."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TypeVar

from domain.maps.clues import ANY_METHOD, Action, Clue, Constant, Route, RoutedClass
from domain.maps.facts import TOP_LEVEL, Part, PartKind
from projections.graph.linking.names import Names
from projections.graph.linking.outline import Symbol, owners_in

C = TypeVar("C", Action, Constant, RoutedClass)

MOST_CONSTANTS = 4
"""How many are filled into one path, and how deep they may be built from one another."""

_CONSTANT = re.compile(r"\$\{([\w.]+)\}")
_ROUTE_ATTRIBUTE = re.compile(
    r"\b(?:(?:Route|Http(Get|Post|Put|Patch|Delete))Attribute|IRouteTemplateProvider)\b"
)
_TOKEN = re.compile(r"\[(controller|action|area)\]", re.IGNORECASE)


class Classes:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._ancestry = names.ancestry
        self._by_class = cache(self._read_clues)

    def around(self, symbol: Symbol) -> Symbol:
        """The class that a symbol is, or is in. The file, if there is none."""
        while symbol.part != TOP_LEVEL and self._part(symbol).kind != PartKind.CLASS:
            symbol = symbol._replace(part=self._part(symbol).parent)
        return symbol

    def functions(self, owner: Symbol) -> dict[str, Symbol]:
        return {
            part.name: Symbol(file, index)
            for file, holder in reversed(self._ancestry(owner))
            for index, part in enumerate(self._names.outline(file).facts.parts)
            if part.parent == holder and part.kind == PartKind.FUNCTION
        }

    def routes(self, controller: Symbol, line: int) -> Iterator[tuple[Route, Symbol]]:
        """Those of a `RoutedClass`, each with its handler. One from another file is at `line`."""
        ancestry = self._ancestry(controller)
        classes = [(clue, one) for one in ancestry for _, clue in self._clues(one, RoutedClass)]
        written = (self._prefixes(controller, owner, clue) for clue, owner in classes)
        prefixes = next(filter(None, written), [])
        areas = [self.filled(owner, clue.area) for clue, owner in classes if clue.area]
        name = self._part(controller).name.removesuffix("Controller")
        tokens = {"controller": name, "area": "".join(areas[:1])}
        for owner, action, handler in self._actions(ancestry):
            tokens["action"] = action.name
            for method, own in self._computed(owner, action.attributes) or action.routes or ():
                for path in _paths(prefixes, own and self.filled(owner, own)):
                    whole = _TOKEN.sub(lambda token: tokens[token[1].lower()], path)
                    at = action.line if owner.file == controller.file else line
                    yield Route(at, method, whole), handler

    def filled(self, scope: Symbol, path: str, depth: int = 0) -> str:
        """Fill in each `${Routes.Users.All}` that is a constant of the class that it names."""

        def value(written: re.Match[str]) -> str:
            holder, _, name = written[1].rpartition(".")
            target, is_whole = self._names.follow(scope, holder)[:2] if holder else (scope, True)
            while is_whole and isinstance(target, Symbol) and target.part != TOP_LEVEL:
                for owner in self._ancestry(target):
                    for _, constant in self._clues(owner, Constant):
                        if constant.name == name:
                            return self.filled(owner, constant.value, depth + 1)
                target = target._replace(part=self._part(target).parent)
            return written[0]

        return _CONSTANT.sub(value, path, count=MOST_CONSTANTS) if depth < MOST_CONSTANTS else path

    def _prefixes(self, controller: Symbol, owner: Symbol, clue: RoutedClass) -> list[str]:
        if not clue.prefixes and self._computed(owner, clue.attributes):
            return [f"${{{self._part(controller).name}}}"]
        return [self.filled(owner, prefix) for prefix in clue.prefixes]

    def _computed(self, owner: Symbol, attributes: Sequence[str]) -> list[tuple[str, str]]:
        """The method of each of the project's own route attributes, and `${Name}` for its path."""
        routes = []
        for name in attributes:
            found, is_whole, _ = self._names.follow(owner, f"{name}Attribute")
            ancestry = self._ancestry(found) if is_whole and isinstance(found, Symbol) else []
            bases = (self._names.outline(file).bases.get(part, ()) for file, part in ancestry)
            if kind := _ROUTE_ATTRIBUTE.search(" ".join(chain(*bases))):
                routes.append(((kind[1] or ANY_METHOD).upper(), f"${{{name}}}"))
        return routes

    def _actions(self, ancestry: Sequence[Symbol]) -> Iterator[tuple[Symbol, Action, Symbol]]:
        """Each action, with the class that gives it its routes and the function that runs."""
        overriding: dict[str, Symbol | None] = {}
        for owner in ancestry:
            below = dict(overriding)
            for function, action in self._clues(owner, Action):
                if handler := below.get(name := self._part(function).name, function):
                    yield owner, action, handler
                if action.overrides:
                    overriding[name] = handler if action.routes is None else None

    def _clues(self, owner: Symbol, kind: type[C]) -> Iterator[tuple[Symbol, C]]:
        """The clues of a kind in a class and its functions, each with its part."""
        for symbol, clue in self._by_class(owner.file).get(owner, ()):
            if isinstance(clue, kind):
                yield symbol, clue

    def _read_clues(self, file: int) -> dict[Symbol, list[tuple[Symbol, Clue]]]:
        facts = self._names.outline(file).facts
        found: dict[Symbol, list[tuple[Symbol, Clue]]] = {}
        owners = owners_in(facts)
        for clue in facts.clues:
            symbol = Symbol(file, owners.get(clue.line, TOP_LEVEL))
            found.setdefault(self.around(symbol), []).append((symbol, clue))
        return found

    def _part(self, symbol: Symbol) -> Part:
        return self._names.outline(symbol.file).facts.parts[symbol.part]


def _paths(prefixes: Sequence[str], path: str | None) -> list[str]:
    """An action with no path, in a class with none, is routed by convention, which is not read."""
    if path is not None and (path.startswith(("/", "~/")) or not prefixes):
        return [path.removeprefix("~")]
    return [f"{prefix.removeprefix('~')}/{path or ''}" for prefix in prefixes]
