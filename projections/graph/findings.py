"""A file's clues, with the names in them followed to what they mean."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from domain.clues import SHARED, Access, Clue, Gateway, Mount, Outside, Prefix, Request, Route
from domain.facts import TOP_LEVEL, Facts, PartKind
from projections.graph.names import Module, Names, Symbol

EVERY_FILE = -1


class Router(NamedTuple):
    """A symbol or, with a name, a variable within it."""

    file: int
    part: int
    name: str = ""


class Finding(Struct, frozen=True, array_like=True):
    file: int
    part: int
    clue: Clue
    router: Router | None = None
    child: Router | None = None
    target: Symbol | None = None
    """The handler or the model that the clue names."""


def findings(names: Names, file: int) -> Iterator[Finding]:
    facts = names.outline(file).facts
    owners = _owners(facts) if facts.clues else {}
    routed = {clue.line for clue in facts.clues if isinstance(clue, Route)}
    local = {one.line for one in facts.imports if facts.clues and names.imported_files(file, one)}
    for clue in facts.clues:
        here = Symbol(file, owners.get(clue.line, TOP_LEVEL))
        match clue:
            case Route(router=router, handler=handler):
                target = _symbol(names, here, handler) if handler else None
                yield Finding(*here, clue, _router(names, here, router), target=target)
            case Mount(router=router, child=child, module=module) if child:
                mounted = _router(names, here, child, module)
                yield Finding(*here, clue, _router(names, here, router), mounted)
            case Prefix(router=router):
                yield Finding(*here, clue, _router(names, here, router))
            case Access(model=model) | Gateway(model=model) if model:
                if target := _symbol(names, here, model):
                    yield Finding(*here, clue, target=target)
            case Request() if clue.line in routed:
                pass  # `router.get("/")` looks like a request
            case Outside(is_host=False) if _is_namesake(facts, clue, local):
                pass
            case _:
                yield Finding(*here, clue)


def _is_namesake(facts: Facts, use: Outside, local: set[int]) -> bool:
    """Whether what looks like a client library is a module of this repository."""
    uses = (one for one in facts.clues if isinstance(one, Outside) and one.name == use.name)
    return next(uses).line in local


def _owners(facts: Facts) -> dict[int, int]:
    """The innermost part at each line."""
    return {
        line: index
        for index, part in enumerate(facts.parts)
        for line in range(part.lines[0], part.lines[1] + 1)
    }


def _symbol(names: Names, scope: Symbol, name: str) -> Symbol | None:
    target, is_whole = names.follow(scope, name)
    return target if is_whole and isinstance(target, Symbol) else None


def _router(names: Names, here: Symbol, name: str, module: str = "") -> Router:
    if name.startswith(SHARED):
        return Router(EVERY_FILE, TOP_LEVEL, name)
    found = names.member(Module(here.file, module), name) if module else _symbol(names, here, name)
    if name and isinstance(found, Symbol):
        return Router(*found)
    parts, outermost, part = names.outline(here.file).facts.parts, TOP_LEVEL, here.part
    while part != TOP_LEVEL:
        if parts[part].kind == PartKind.FUNCTION or (
            parts[part].kind == PartKind.VARIABLE and not name
        ):
            outermost = part
        part = parts[part].parent
    return Router(here.file, outermost, f"{module}:{name}" if module else name)
