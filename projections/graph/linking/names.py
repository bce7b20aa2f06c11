"""Following a name to the symbol that it means, through scopes, imports and base classes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from domain.maps.facts import SELF, SUPER, TOP_LEVEL, UNKNOWN, Facts, Import, PartKind
from projections.graph.linking.outline import Outline
from projections.graph.linking.resolver import Resolver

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


class Names:
    """Resolves names, noting in `consulted` every file that an answer depends on."""

    def __init__(
        self,
        paths: Sequence[str],
        facts: Callable[[int], Facts],
        resolver: Callable[[str], Resolver],
    ) -> None:
        self.consulted: set[int] = set()
        self._paths = paths
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._facts = facts
        self._resolver = resolver
        self._place = cache(lambda file: self.resolver(file).place(paths[file]))
        self._outlines: dict[int, Outline] = {}
        self._modules: dict[tuple[str, str, str], tuple[int, ...]] = {}
        self._memo: dict[Hashable, tuple[Any, set[int]]] = {}

    def resolver(self, file: int) -> Resolver:
        return self._resolver(self.outline(file).facts.language)

    def imported_files(self, file: int, one: Import) -> tuple[int, ...]:
        """The files that an import statement loads."""
        module = Module(file, one.module)
        inner = self._submodule(module, one.name) if one.name not in ("", "*") else None
        return self._files(inner or module) if one.module else ()

    def follow(self, scope: Symbol, dotted: str, *, inherit: bool = True) -> Found:
        steps = dotted.split(".")
        if steps[0] == UNKNOWN:
            return Found(None, is_whole=False)
        target, taken = self._head(scope, steps)
        if target is None and inherit and self.resolver(scope.file).has_implied_self:
            target = self._inherited(scope, steps[0])
        for name in steps[taken:]:
            member = self.member(target, name, inherit, steps[0] == SUPER) if target else None
            if member is None:
                return Found(None if steps[0] in (SELF, SUPER) else target, is_whole=False)
            target = member
        if isinstance(target, Module):  # called as a whole, as CommonJS allows
            target = self.member(target, "default") or target
        return Found(target, is_whole=True)

    def _head(self, scope: Symbol, steps: list[str]) -> tuple[Symbol | Module | None, int]:
        """What the first steps of a name mean in a scope, and how many steps that took."""
        (file, part), head = scope, steps[0]
        resolver = self._resolver((outline := self.outline(file)).facts.language)
        while part != TOP_LEVEL:
            around = outline.facts.parts[part]
            is_class = around.kind == PartKind.CLASS
            if is_class and head in (SELF, SUPER):
                return Symbol(file, part), 1
            if around.receiver and head == SELF:
                return self._head(Symbol(file, TOP_LEVEL), [around.receiver, *steps[1:]])
            sees_members = part == scope.part or not is_class or resolver.has_implied_self
            if sees_members and (index := outline.member(part, head)) is not None:
                return Symbol(file, index), 1
            part = around.parent
        for taken in range(len(steps), 1, -1):
            if (name := ".".join(steps[:taken])) in outline.aliases or name in outline.defined:
                return self._top_level(_Wanted(file, name)), taken
        found = self._top_level(_Wanted(file, head))
        if (
            not found
            and resolver.has_bare_modules
            and steps[1:]
            and self._files(Module(file, head))
        ):
            return Module(file, head), 1
        return found, 1

    def _inherited(self, scope: Symbol, name: str) -> Symbol | Module | None:
        """What a bare name means if it is a member of the ancestors of a class around it."""
        file, part = scope
        outline = self.outline(file)
        while part != TOP_LEVEL:
            if part in outline.bases and (found := self.member(Symbol(file, part), name)):
                return found
            part = outline.facts.parts[part].parent
        return None

    def member(
        self, owner: Symbol | Module, name: str, inherit: bool = True, skip_own: bool = False
    ) -> Symbol | Module | None:
        if isinstance(owner, Module):
            if self.resolver(owner.importer).has_packages:
                return self._package(owner).get(name)
            found = (self._top_level(_Wanted(file, name)) for file in self._files(owner))
            return next(filter(None, found), None) or self._submodule(owner, name)
        for file, part in (self._ancestry(owner) if inherit else [owner])[skip_own:]:
            outline = self.outline(file)
            if (index := outline.member(part, name)) is not None:
                return Symbol(file, index)
            if self.resolver(file).has_packages and (
                elsewhere := self._top_level(_Wanted(file, f"{outline.names[part]}.{name}"))
            ):
                return elsewhere
        return None

    def _package(self, module: Module) -> dict[str, Symbol]:
        """Everything that a package's files define. The first file to define a name has it."""
        files = self._files(module)
        return self._remember(
            ("package", files),
            lambda: {
                name: Symbol(file, part)
                for file in reversed(files)
                for name, part in self.outline(file).defined.items()
            },
        )

    def _top_level(self, wanted: _Wanted) -> Symbol | Module | None:
        return self._remember(("name", wanted), lambda: self._search(wanted))

    def _search(self, start: _Wanted) -> Symbol | Module | None:
        """Follow a name through re-exports, which may well form a cycle."""
        stack: list[_Wanted | Symbol | Module] = [start]
        seen = set()
        while stack:
            wanted = stack.pop()
            if not isinstance(wanted, _Wanted):
                return wanted
            if wanted not in seen:
                seen.add(wanted)
                index = self.outline(wanted.file).defined.get(wanted.name)
                if index is not None:
                    return Symbol(wanted.file, index)
                stack += reversed(list(self._candidates(wanted)))
        return None

    def _candidates(self, wanted: _Wanted) -> Iterator[_Wanted | Symbol | Module]:
        aliases = self.outline(wanted.file).aliases
        for one in aliases.get(wanted.name) or aliases.get("*", []):
            module = Module(wanted.file, one.module)
            name = wanted.name if one.name == "*" else one.name
            if not name:
                yield module
                continue
            if self.resolver(wanted.file).has_packages and self._files(module):
                yield from filter(None, [self._package(module).get(name)])
                continue
            files = self._files(module) if one.module else (wanted.file,)
            yield from (_Wanted(file, name) for file in files)
            if one.name != "*" and (inner := self._submodule(module, name)):
                yield inner
            elif one.name != "*" and not files:
                yield module  # external, which is worth knowing

    def _ancestry(self, start: Symbol) -> list[Symbol]:
        """A class and its ancestors, in the order in which they are searched."""

        def trace() -> list[Symbol]:
            ancestry: dict[Symbol, None] = {}
            stack = [start]
            while stack:
                if (symbol := stack.pop()) not in ancestry:
                    ancestry[symbol] = None
                    stack += reversed(self._bases(symbol))
            return list(ancestry)

        return self._remember(("ancestry", start), trace)

    def _bases(self, symbol: Symbol) -> list[Symbol]:
        outline = self.outline(symbol.file)
        outside = Symbol(symbol.file, outline.facts.parts[symbol.part].parent)
        names = outline.bases.get(symbol.part, ())
        found = (self.follow(outside, name, inherit=False) for name in names)
        return [base for base, is_whole in found if is_whole and isinstance(base, Symbol)]

    def _files(self, module: Module) -> tuple[int, ...]:
        language = self.outline(module.importer).facts.language
        key = language, self._place(module.importer), module.name
        if key not in self._modules:
            paths = self._resolver(language).files(*key[1:])
            self._modules[key] = tuple(map(self._numbers.__getitem__, paths))
        return self._modules[key]

    def _submodule(self, module: Module, name: str) -> Module | None:
        spelling = self.resolver(module.importer).submodule(module.name, name)
        inner = Module(module.importer, spelling) if spelling else None
        return inner if inner and self._files(inner) else None

    def outline(self, file: int) -> Outline:
        self.consulted.add(file)
        if file not in self._outlines:
            self._outlines[file] = Outline(self._facts(file))
        return self._outlines[file]

    def _remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value once, but add the files that it consulted to `consulted` every time."""
        if key not in self._memo:
            outer, self.consulted = self.consulted, set()
            self._memo[key] = compute(), self.consulted
            self.consulted = outer
        value: T = self._memo[key][0]
        self.consulted |= self._memo[key][1]
        return value
