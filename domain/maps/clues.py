"""What one file says about endpoints, data, services and outside systems.

A clue belongs to the part around its line. Names in it are as the file writes them, and a path
may hold `${NAME}` where the file uses a constant.
"""

from msgspec import Struct

ANY_METHOD = "ANY"
EACH_METHOD = "EACH"
"""Every HTTP method that a handler class has a function for. For any other handler, GET."""
SHARED = "@"
"""Starts the name of a router that a whole service shares, though no variable holds it.

It also starts a handler that is given as `@controller#action`. That names a `Controller`, within
the namespaces of the route's routers unless it starts with a slash.
"""


class _Clue(Struct, frozen=True, array_like=True):
    line: int


class Route(_Clue, frozen=True, tag="route"):
    method: str
    path: str
    router: str = ""
    """With no name, the router is the part around the line. So is the handler."""
    handler: str = ""
    only_if_mounted: bool = False
    unless: str = ""
    """A `Setting` that does away with the route."""


class Mount(_Clue, frozen=True, tag="mount"):
    """`router` serves the routes of `child` under a prefix."""

    router: str
    prefix: str
    child: str
    module: str = ""
    """Where the child is, if it is named by a string and not imported."""
    replaces_prefix: bool = False
    namespace: str = ""


class Prefix(_Clue, frozen=True, tag="prefix"):
    """What a router puts before each of its own paths."""

    router: str
    prefix: str
    namespace: str = ""


class Setting(_Clue, frozen=True, tag="setting"):
    """Something that is switched on for a whole service."""

    name: str


class Controller(_Clue, frozen=True, tag="controller"):
    """A class that routes name in a string. Slashes part the steps of its name."""

    name: str
    bases: tuple[tuple[str, ...], ...] = ()
    """For each controller that it takes actions from, the names that it may have, best first."""


class RoutedClass(_Clue, frozen=True, tag="routed-class"):
    """A class whose actions are routed by attributes, which the classes that extend it inherit."""

    prefixes: tuple[str, ...]
    is_served: bool
    area: str = ""
    attributes: tuple[str, ...] = ()
    """Those that may be the project's own way to give a prefix."""


class Action(_Clue, frozen=True, tag="action"):
    """A function of a `RoutedClass`. A path that starts with `/` or `~/` takes no prefix."""

    name: str
    routes: tuple[tuple[str, str | None], ...] | None
    """Each method, with its path if it has one. None keeps those of the function overridden."""
    overrides: bool = False
    attributes: tuple[str, ...] = ()
    """Where it has no routes of its own, those that may be the project's way to give one."""


class Constant(_Clue, frozen=True, tag="constant"):
    name: str
    value: str


class Request(_Clue, frozen=True, tag="request"):
    """An HTTP call to a path, as a test or a front end makes it."""

    method: str
    path: str


class Table(_Clue, frozen=True, tag="table"):
    name: str
    last_line: int
    model: str = ""
    """What the code calls it."""


class Gateway(_Clue, frozen=True, tag="gateway"):
    """A class through which a model is read and written."""

    model: str


class Access(_Clue, frozen=True, tag="access"):
    """Names a table, or else the class of a model."""

    writes: bool
    certain: bool
    table: str = ""
    model: str = ""


class Outside(_Clue, frozen=True, tag="outside"):
    name: str
    is_host: bool = False


class Service(_Clue, frozen=True, tag="service"):
    name: str
    folder: str
    summary: str = ""
    is_deployed: bool = False
    """A compose file runs it, where a manifest only declares it."""
    rank: int = 0
    """Of the manifests in one folder, that with the lowest names the service."""


class Container(_Clue, frozen=True, tag="container"):
    """An outside system that a compose file runs under a name."""

    name: str
    system: str


class Need(_Clue, frozen=True, tag="need"):
    """A service's dependency, which counts if it names another service or a container."""

    service: str
    other: str


Clue = (
    (Route | Mount | Prefix | Setting | Constant | Request)
    | (Controller | RoutedClass | Action)
    | (Table | Gateway | Access)
    | (Outside | Service | Container | Need)
)
