"""ASP.NET Core's controllers, as their attributes route them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.clues import ANY_METHOD, Action, Constant, RoutedClass
from domain.maps.endpoints import METHODS
from domain.text.paths import name_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.csharp.csharp_calls import arguments, string
from infrastructure.languages import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_VERBS = {f"Http{method.title()}": method for method in METHODS}
_OF_ROUTES = re.compile(r"/|Route|Endpoint|Path|Prefix|Api|Url|Template")


class _Declaration:
    def __init__(self, source: Source, node: "Node") -> None:
        self._source, name = source, node.child_by_field_name("name") or node
        self.name, self.line = source.written(name), line_of(name)
        self.words: set[str] = set()
        """Its modifiers, and the names of its attributes."""
        self._attributes: list[tuple[str, dict[int | str, Node]]] = []
        self.bases = ""
        for child in node.named_children:
            if child.type == "modifier":
                self.words.add(source.written(child))
            elif child.type == "type_parameter_list":
                self.words.add("generic")
            elif child.type == "base_list":
                self.bases = source.written(child)
            for one in child.named_children if child.type == "attribute_list" else ():
                written = source.written(one.child_by_field_name("name"))
                self.words.add(word := written.rpartition(".")[2].removesuffix("Attribute"))
                given = one.children[1] if one.child_count > 1 else None
                self._attributes.append((word, arguments(source, given)))

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._attributes)

    def values(self, attribute: str) -> list[str]:
        given = (self._first(given) for name, given in self._attributes if name == attribute)
        return [one for one in given if one is not None]

    def routes(self) -> list[tuple[str, str | None]]:
        """A verb without a path is for each `[Route]`, if there is one."""
        verbs = [
            (_VERBS[name], self._first(one)) for name, one in self._attributes if name in _VERBS
        ]
        for given in (one for name, one in self._attributes if name == "AcceptVerbs"):
            listed = [self._source.written(given[key]) for key in given if isinstance(key, int)]
            path = string(self._source, given.get("route"))
            verbs += [(one, path) for one in re.findall("|".join(METHODS), "".join(listed).upper())]
        if not (paths := self.values("Route")):
            return verbs
        bare = [method for method, path in verbs if path is None] or [ANY_METHOD]
        whole = [(method, path) for method, path in verbs if path is not None]
        return [*whole, *((method, path) for method in bare for path in paths)]

    def _first(self, given: dict[int | str, "Node"]) -> str | None:
        return string(self._source, given.get(0, given.get("template")))


def controllers(source: Source) -> Iterator[RoutedClass | Action]:
    for match in source.matches("csharp/aspnet.scm"):
        owner = _Declaration(source, match["class"])
        members = (one for one in match["body"].named_children if one.type == "method_declaration")
        methods = [_Declaration(source, one) for one in members]
        is_controller = "Controller" in owner.name + owner.bases or "ApiController" in owner.words
        if not (is_controller or any(_VERBS.keys() & one.words for one in methods)):
            continue
        yield RoutedClass(
            line=owner.line,
            prefixes=tuple(owner.values("Route") or owner.values("RoutePrefix")),
            is_served=not owner.words & {"abstract", "generic", "NonController", "static"},
            area="".join(owner.values("Area")),
            attributes=owner.attributes,
        )
        yield from filter(None, map(_action, methods))


def _action(method: _Declaration) -> Action | None:
    """Every public method is an action, for any verb unless an attribute names one."""
    if "public" not in method.words or method.words & {"static", "generic"}:
        return None
    routes, overrides = tuple(method.routes()), "override" in method.words
    name = "".join(method.values("ActionName")) or method.name.removesuffix("Async")
    if "NonAction" in method.words or (method.name == "Dispose" and not routes):
        return Action(method.line, name, (), overrides)
    unmarked = None if overrides else ((ANY_METHOD, None),)
    return Action(
        method.line, name, routes or unmarked, overrides, () if routes else method.attributes
    )


def constants(source: Source) -> Iterator[Constant]:
    """Those of a file that looks as if it holds paths."""
    found = [
        Constant(line_of(match["name"]), source.written(match["name"]), value)
        for match in source.matches("csharp/aspnet_constants.scm")
        if (value := string(source, match["value"])) is not None and " " not in value
    ]
    if _OF_ROUTES.search(name_of(source.path)) or any(
        _OF_ROUTES.search(one.name + one.value) for one in found
    ):
        yield from found


FRAMEWORKS = (
    Framework(controllers, ["csharp"], signs=["Controller", "[Http"]),
    Framework(constants, ["csharp"], signs=["const string"]),
)
