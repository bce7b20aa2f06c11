"""What Rails' routes lean on: controllers, engines' namespaces and `api_only`."""

import re
from collections.abc import Iterator

from domain.maps.clues import SHARED, Controller, Prefix, Setting
from domain.maps.facts import PartKind
from domain.text.paths import ancestors_of, joined, name_of
from infrastructure.frameworks import Framework, Source
from infrastructure.frameworks.orm import snake_case

API_ONLY = "rails.api_only"

_PLACE = r"(?:^|/)app/controllers/(?:concerns/)?(.+?)(?:_controller)?\.rb"
_BASE = re.compile(r"^ *(?:class [\w:]+ *<|(?P<mixed>include|prepend)) +([\w:]+)", re.MULTILINE)
_ISOLATED = re.compile(r"\bisolate_namespace[ (]:*([\w:]+)")
_API_ONLY = re.compile(r"\bconfig\.api_only *= *true\b")


def controllers(source: Source) -> Iterator[Controller]:
    """A controller is known by the place of its file, as Rails' loader knows it."""
    place = re.search(f"{_PLACE}$", source.path)
    if not place:
        return
    name, wanted = place[1], name_of(place[1]).replace("_", "")
    classes = {one.name.lower(): one for one in source.parts(PartKind.CLASS)}
    if part := classes.get(f"{wanted}controller") or classes.get(wanted):
        written = [base[2] for _, base in source.search(_BASE, part.lines)]
        bases = tuple(_meanings(name, one) for one in reversed(written))
        yield Controller(part.lines[0], name, bases)


def _meanings(user: str, constant: str) -> tuple[str, ...]:
    """What a constant may mean, from the innermost module outward."""
    name = _underscored(constant).removesuffix("_controller")
    folders = [""] if constant.startswith("::") else ancestors_of(user)
    return tuple(one for folder in folders if (one := joined(folder, name)) != user)


def _underscored(constant: str) -> str:
    return snake_case(constant).replace("::", "/").lstrip("/")


def settings(source: Source) -> Iterator[Prefix | Setting]:
    for line, engine in source.search(_ISOLATED):
        yield Prefix(line, f"{SHARED}{engine[1]}::Engine", "", _underscored(engine[1]))
    for line, _ in source.search(_API_ONLY):
        yield Setting(line, API_ONLY)


FRAMEWORKS = (
    Framework(controllers, paths=_PLACE),
    Framework(settings, ["ruby"], signs=["isolate_namespace", "api_only"]),
)
