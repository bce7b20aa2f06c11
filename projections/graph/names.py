"""Following a name to the symbol that it means, through scopes, imports and base classes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from domain.facts import SELF, SUPER, TOP_LEVEL, Facts, Import, PartKind
from domain.paths import folder_of
from projections.graph.resolver import Resolver

T = TypeVar("T")


class Symbol(NamedTuple):
    file: int
    part: int


class Module(NamedTuple):
    """A module as one file spells it."""

    importer: int
    name: str


class _Wanted(NamedTuple):
    file: int
    name: str


class Found(NamedTuple):
    """How far a dotted name could be followed."""

    target: Symbol | Module | None
    is_whole: bool


class _Outline:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.defined: dict[tuple[int, str], int] = {}
        for index, part in enumerate(facts.parts):
            # The last definition wins, as with overloads, but a type never hides a value.
            if part.kind == PartKind.TYPE:
                self.defined.setdefault((part.parent, part.name), index)
            elif part.kind != PartKind.PASSAGE:
                self.defined[part.parent, part.name] = index
        self.aliases: dict[str, list[Import]] = {}
        for one in facts.imports:
            self.aliases.setdefault("*" if one.name == "*" else one.alias, []).append(one)
        self.bases: dict[int, list[str]] = {}
        for reference in facts.references:
            if reference.use == "base":
                self.bases.setdefault(reference.part, []).append(reference.name)


class Names:
    """Resolves names, noting in `consulted` every file on which an answer rests."""

    def __init__(
        self,
        paths: Sequence[str],
        facts: Callable[[int], Facts],
        resolver: Callable[[str], Resolver | None],
    ) -> None:
        self.consulted: set[int] = set()
        self._paths = paths
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._facts = facts
        self._resolver = resolver
        self._outlines: dict[int, _Outline] = {}
        self._modules: dict[tuple[str, str, str], list[int]] = {}
        self._memo: dict[Hashable, tuple[Any, set[int]]] = {}

    def facts(self, file: int) -> Facts:
        return self._outline(file).facts

    def imported_files(self, file: int, one: Import) -> list[int]:
        """The files that an import statement loads."""
        module = Module(file, one.module)
        inner = self._submodule(module, one.name) if one.name not in ("", "*") else None
        return self._files(inner or module) if one.module else []

    def follow(self, scope: Symbol, dotted: str, *, inherit: bool = True) -> Found:
        steps = dotted.split(".")
        target, taken = self._head(scope, steps)
        for name in steps[taken:]:
            member = self._member(target, name, inherit, steps[0] == SUPER) if target else None
            if member is None:
                return Found(None if steps[0] in (SELF, SUPER) else target, is_whole=False)
            target = member
        if isinstance(target, Module):  # called as a whole, as CommonJS allows
            target = self._member(target, "default", inherit, False) or target
        return Found(target, is_whole=True)

    def _head(self, scope: Symbol, steps: list[str]) -> tuple[Symbol | Module | None, int]:
        """What the first steps of a name mean in a scope, and how many steps that took."""
        file, part = scope
        outline = self._outline(file)
        while part != TOP_LEVEL:
            is_class = outline.facts.parts[part].kind == PartKind.CLASS
            if is_class and steps[0] in (SELF, SUPER):
                return Symbol(file, part), 1
            if (part == scope.part or not is_class) and (part, steps[0]) in outline.defined:
                return Symbol(file, outline.defined[part, steps[0]]), 1
            part = outline.facts.parts[part].parent
        for taken in range(len(steps), 1, -1):
            if (name := ".".join(steps[:taken])) in outline.aliases:
                return self._top_level(_Wanted(file, name)), taken
        return self._top_level(_Wanted(file, steps[0])), 1

    def _member(
        self, owner: Symbol | Module, name: str, inherit: bool, skip_own: bool
    ) -> Symbol | Module | None:
        if isinstance(owner, Module):
            found = (self._top_level(_Wanted(file, name)) for file in self._files(owner))
            return next(filter(None, found), None) or self._submodule(owner, name)
        for file, part in (self._lineage(owner) if inherit else [owner])[skip_own:]:
            if (index := self._outline(file).defined.get((part, name))) is not None:
                return Symbol(file, index)
        return None

    def _top_level(self, wanted: _Wanted) -> Symbol | Module | None:
        return self._remember(("name", wanted), lambda: self._search(wanted))

    def _search(self, start: _Wanted) -> Symbol | Module | None:
        """Chase a name through re-exports, which may well form a cycle."""
        stack: list[_Wanted | Module] = [start]
        seen = set()
        while stack:
            wanted = stack.pop()
            if isinstance(wanted, Module):
                return wanted
            if wanted not in seen:
                seen.add(wanted)
                index = self._outline(wanted.file).defined.get((TOP_LEVEL, wanted.name))
                if index is not None:
                    return Symbol(wanted.file, index)
                stack += reversed(list(self._leads(wanted)))
        return None

    def _leads(self, wanted: _Wanted) -> Iterator[_Wanted | Module]:
        aliases = self._outline(wanted.file).aliases
        for one in aliases.get(wanted.name) or aliases.get("*", []):
            module = Module(wanted.file, one.module)
            name = wanted.name if one.name == "*" else one.name
            if not name:
                yield module
                continue
            files = self._files(module) if one.module else [wanted.file]
            yield from (_Wanted(file, name) for file in files)
            if one.name != "*" and (inner := self._submodule(module, name)):
                yield inner
            elif one.name != "*" and not files:
                yield module  # external, which is worth knowing

    def _lineage(self, start: Symbol) -> list[Symbol]:
        """A class and its ancestors, in the order in which they are searched."""

        def trace() -> list[Symbol]:
            lineage: dict[Symbol, None] = {}
            stack = [start]
            while stack:
                if (symbol := stack.pop()) not in lineage:
                    lineage[symbol] = None
                    stack += reversed(self._bases(symbol))
            return list(lineage)

        return self._remember(("lineage", start), trace)

    def _bases(self, symbol: Symbol) -> list[Symbol]:
        outline = self._outline(symbol.file)
        outside = Symbol(symbol.file, outline.facts.parts[symbol.part].parent)
        names = outline.bases.get(symbol.part, ())
        found = (self.follow(outside, name, inherit=False) for name in names)
        return [base for base, is_whole in found if is_whole and isinstance(base, Symbol)]

    def _files(self, module: Module) -> list[int]:
        language = self._outline(module.importer).facts.language
        key = language, folder_of(self._paths[module.importer]), module.name
        if key not in self._modules:
            resolver = self._resolver(language)
            paths = resolver.files(*key[1:]) if resolver else ()
            self._modules[key] = [self._numbers[path] for path in paths]
        return self._modules[key]

    def _submodule(self, module: Module, name: str) -> Module | None:
        resolver = self._resolver(self._outline(module.importer).facts.language)
        spelling = resolver.submodule(module.name, name) if resolver else None
        inner = Module(module.importer, spelling) if spelling else None
        return inner if inner and self._files(inner) else None

    def _outline(self, file: int) -> _Outline:
        self.consulted.add(file)
        if file not in self._outlines:
            self._outlines[file] = _Outline(self._facts(file))
        return self._outlines[file]

    def _remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once, but count the files that it consulted every time."""
        if key not in self._memo:
            outer, self.consulted = self.consulted, set()
            self._memo[key] = compute(), self.consulted
            self.consulted = outer
        value: T = self._memo[key][0]
        self.consulted |= self._memo[key][1]
        return value
