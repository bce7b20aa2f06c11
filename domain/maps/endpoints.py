"""One spelling for the paths of every framework, and finding the routes that a path fits."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from domain.maps.clues import ANY_METHOD

T = TypeVar("T")

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_PARAMETER = re.compile(
    r"""\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)     # (?P<id>\d+)
      | <(?:[^<>:]+:)?(\w+)>                    # <int:id>
      | (?<![^/.~@-]):(\w+)(?:\([^/]*\))?\??      # :id
      | \[\[?(?:\.\.\.)?(\w+)\]+                # [id]
      | \{\*{0,2}(\w+)(?:[:=](?:[^{}]|\{+[^{}]*\}+)*|\.\.\.|\?)?\}  # {id:int}
      | (?<=/)\*(\w*)                           # *rest
    """,
    re.VERBOSE,
)
_MENTION = re.compile(
    rf"(?:\b({'|'.join(METHODS)}) +[`'\"]?|(?<![\w/.<*-]))(?:https?://[\w.:-]+)?(/[\w{{}}<>:./-]*)"
)
_ANYTHING = "{}"


def route_path(*pieces: str) -> str:
    """`users/`, `<int:id>/` gives `/users/{id}`."""
    joined = "/" + "/".join(piece.removesuffix("{$}") for piece in pieces)
    plain = _PARAMETER.sub(lambda match: f"{{{''.join(match.groups('')) or 'rest'}}}", joined)
    return "/" + "/".join(filter(None, plain.split("/")))


def routes_in(text: str) -> Iterator[tuple[str, str]]:
    """Each method and path that a text mentions."""
    for method, path in _MENTION.findall(text):
        if method or path.strip("/.:"):
            yield method or ANY_METHOD, path.rstrip(".:")


class RouteTable(Generic[T]):
    def __init__(self, routes: Iterable[tuple[str, str, T]]) -> None:
        self._ends: dict[tuple[str, ...], list[tuple[str, T]]] = {}
        for method, path, value in routes:
            self._ends.setdefault(_steps(path), []).append((method, value))
        self._starts = {steps[: size + 1] for steps in self._ends for size in range(len(steps))}

    def find(self, method: str, path: str) -> list[T]:
        """The routes that fit best. A word fits itself better than it fits a parameter."""
        fitting: list[tuple[str, ...]] = [()]
        for step in _steps(route_path(path.partition("?")[0])):
            longer = (
                (*start, one) for start in fitting for one in dict.fromkeys((step, _ANYTHING))
            )
            fitting = [steps for steps in longer if steps in self._starts]
        for steps in fitting:
            ends = self._ends.get(steps, ()) if set(steps) != {_ANYTHING} else ()
            if found := [
                one for verb, one in ends if verb == method or ANY_METHOD in (verb, method)
            ]:
                return found
        return []


def _steps(path: str) -> tuple[str, ...]:
    return tuple(
        _ANYTHING if "{" in step or "%" in step else step
        for step in path.lower().split("/")
        if step
    )
