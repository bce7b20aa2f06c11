"""The routes that Laravel makes for a resource."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from infrastructure.frameworks import Source
from infrastructure.frameworks.inflection import singular
from infrastructure.frameworks.php.php_calls import Call, Items, items, string, strings

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS = {
    "resource": "index create store show edit update destroy",
    "apiResource": "index store show update destroy",
    "singleton": "show edit update",
    "apiSingleton": "show update",
}
RESOURCES = (*_KINDS, *(f"{kind}s" for kind in _KINDS))

_ADDED = {"creatable": "create store destroy", "destroyable": "destroy"}
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "GET", False, "create"),
    ("store", "POST", False, ""),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "edit"),
    ("update", "PUT", True, ""),
    ("update", "PATCH", True, ""),
    ("destroy", "DELETE", True, ""),
)
"""Each action, its method, whether it is of one member, and what its path ends in."""


def resource_routes(
    source: Source, call: Call, *later: Call
) -> Iterator[tuple[str, str, "Node", str]]:
    """Each method, path, controller and action. `later` are the calls that give options."""
    given, kind = call.given, call.name.removesuffix("s")
    named: Items = {}
    if kind != call.name:
        named = items(source, given.get(0))
    elif 1 in given and (first := string(source, given.get(0))):
        named = {first: given[1]}
    written = items(source, given.get(1 if kind != call.name else 2))
    options: dict[int | str, Items] = {name: {0: node} for name, node in written.items()}
    options |= {one.name: one.given for one in later}
    actions = _actions(source, kind, options)
    for name, controller in named.items():
        collection, member = _paths(source, str(name), options)
        for action, method, is_member, end in _ACTIONS:
            if action in actions:
                start = member if is_member and "ingleton" not in kind else collection
                yield method, f"{start}/{end}", controller, action


def _actions(source: Source, kind: str, options: dict[int | str, Items]) -> set[str]:
    actions = set(_KINDS[kind].split())
    actions |= {one for option in _ADDED.keys() & options.keys() for one in _ADDED[option].split()}
    actions -= {"create"} if kind == "apiSingleton" else set()
    if "only" in options:
        actions = set(strings(source, options["only"]))
    return actions - set(strings(source, options.get("except", {})))


def _paths(source: Source, name: str, options: dict[int | str, Items]) -> tuple[str, str]:
    """Those of the collection and of a member: `photos.tags` is at `photos/{photo}/tags`."""
    parameters = {
        key: string(source, node)
        for key, node in items(source, options.get("parameters", {}).get(0)).items()
    }
    if len(pair := strings(source, options.get("parameter", {}))) == 2:
        parameters[pair[0]] = pair[1]
    prefix, _, dotted = name.rpartition("/")
    *outer, last = dotted.split(".")

    def member(step: str) -> str:
        return f"{step}/{{{(parameters.get(step) or singular(step)).replace('-', '_')}}}"

    around = "/".join((prefix, *map(member, outer)))
    return f"{around}/{last}", f"{prefix if 'shallow' in options else around}/{member(last)}"
