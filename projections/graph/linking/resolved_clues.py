"""A file's clues, with the names in them followed to what they mean."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from domain.maps.clues import (
    EACH_METHOD,
    SHARED,
    Access,
    Action,
    Clue,
    Controller,
    Gateway,
    Mount,
    Outside,
    Prefix,
    Request,
    Route,
    RoutedClass,
)
from domain.maps.endpoints import METHODS
from domain.maps.facts import TOP_LEVEL, Facts, PartKind
from projections.graph.linking.controllers import Classes
from projections.graph.linking.files import Module
from projections.graph.linking.names import Names
from projections.graph.linking.outline import Symbol, owners_in

EVERY_FILE = -1


class Router(NamedTuple):
    """A symbol or, with a name, a variable within it."""

    file: int
    part: int
    name: str = ""


class ResolvedClue(Struct, frozen=True, array_like=True):
    """A clue, with the part that it is in and the symbols that it names."""

    file: int
    part: int
    clue: Clue
    router: Router | None = None
    child: Router | None = None
    target: Symbol | None = None
    """The handler or the model that the clue names."""
    is_guess: bool = False
    """The handler was only matched by name, or is unknown and the enclosing part is used."""
    actions: dict[str, Symbol] = {}
    """A controller's functions, with those that it inherits."""


def resolve_clues(names: Names, file: int) -> Iterator[ResolvedClue]:
    facts = names.outline(file).facts
    if not facts.clues:
        return
    owners, classes = owners_in(facts), Classes(names)
    routed = {clue.line for clue in facts.clues if isinstance(clue, Route)}
    local = {one.line for one in facts.imports if names.imported_files(file, one)}
    for clue in facts.clues:
        here = Symbol(file, owners.get(clue.line, TOP_LEVEL))
        match clue:
            case Route(router=router, handler=handler) if handler.startswith(SHARED):
                yield ResolvedClue(*here, clue, _router(names, here, router))
            case Route(router=router, path=path):
                found = ResolvedClue(*here, clue, _router(names, here, router))
                yield from _with_handlers(
                    names, found, replace(clue, path=classes.filled(here, path))
                )
            case Controller() if (owner := classes.around(here)).part != TOP_LEVEL:
                yield ResolvedClue(*owner, clue, actions=classes.functions(owner))
            case RoutedClass(is_served=True) if (owner := classes.around(here)).part != TOP_LEVEL:
                for route, function in classes.routes(owner, clue.line):
                    yield ResolvedClue(*owner, route, Router(*owner), target=function)
            case Controller() | RoutedClass() | Action():
                pass
            case Mount(router=router, child=child, module=module) if child:
                mounted = _router(names, here, child, module)
                mount = replace(clue, prefix=classes.filled(here, clue.prefix))
                yield ResolvedClue(*here, mount, router=_router(names, here, router), child=mounted)
            case Prefix(router=router):
                yield ResolvedClue(*here, clue, _router(names, here, router))
            case Access(model=model) | Gateway(model=model) if model:
                if target := _symbol(names, here, model):
                    yield ResolvedClue(*here, clue, target=target)
            case Request() if clue.line in routed:
                pass  # `router.get("/")` looks like a request
            case Outside(is_host=False) if _is_own_module(facts, clue, local):
                pass
            case _:
                yield ResolvedClue(*here, clue)


def _with_handlers(names: Names, found: ResolvedClue, route: Route) -> Iterator[ResolvedClue]:
    here = Symbol(found.file, found.part)
    handler, is_sure = _handler(names, here, route.handler) if route.handler else (here, True)
    members: dict[str, Symbol] = {}
    if route.method == EACH_METHOD and handler.part != TOP_LEVEL:
        named = ((method, names.member(handler, method.lower())) for method in METHODS)
        members = {method: member for method, member in named if isinstance(member, Symbol)}
    usual = "GET" if route.method == EACH_METHOD else route.method
    for method, target in (members or {usual: handler}).items():
        clue = replace(route, method=method)
        yield replace(found, clue=clue, target=target, is_guess=not is_sure)


def _handler(names: Names, here: Symbol, name: str) -> tuple[Symbol, bool]:
    """The symbol that a name like `orders.list` means, and whether that is certain."""
    if known := _symbol(names, here, name):
        return known, True
    outline, (holder, dot, member) = names.outline(here.file), name.rpartition(".")
    owner = _symbol(names, here, holder) if dot else None
    if owner and names.outline(owner.file).facts.parts[owner.part].kind == PartKind.CLASS:
        return owner, False  # it has the member from a library, or not at all
    # The parser has put the variable's type in its place, wherever the file says what that is.
    spellings = outline.spellings.get((here.part, member), ()) if dot else ()
    typed = [_symbol(names, here, spelling) for spelling in spellings]
    if len(typed) == 1 and typed[0]:
        return typed[0], True
    imported = (names.imported_files(here.file, one) for one in outline.facts.imports if dot)
    namesakes = {
        Symbol(file, part)
        for file in chain([here.file], *imported)
        for part in names.outline(file).members.get(member, ())
    }
    return namesakes.pop() if dot and len(namesakes) == 1 else here, False


def _is_own_module(facts: Facts, use: Outside, local: set[int]) -> bool:
    """Whether what looks like a client library is a module of this repository."""
    uses = (one for one in facts.clues if isinstance(one, Outside) and one.name == use.name)
    return next(uses).line in local


def _symbol(names: Names, scope: Symbol, name: str) -> Symbol | None:
    target, is_whole, _ = names.follow(scope, name)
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
