"""Following a name to the symbol that it means, through scopes, imports and base classes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.maps.facts import SELF, SUPER, TOP_LEVEL, UNKNOWN, Import, PartKind
from projections.graph.linking.declarations import Declarations
from projections.graph.linking.files import Files, Module
from projections.graph.linking.namespaces import Namespaces, Start
from projections.graph.linking.outline import Symbol

_TYPES = (PartKind.CLASS, PartKind.TYPE)


class _Wanted(NamedTuple):
    file: int
    name: str


class Found(NamedTuple):
    """How far a dotted name could be followed."""

    target: Symbol | Module | None
    is_whole: bool
    head: Symbol | Module | None = None
    """What it starts with."""


class Names:
    def __init__(self, files: Files, declarations: Declarations) -> None:
        self.outline = files.outline
        self.resolver = files.resolver
        self.declarations = declarations
        self.namespaces = Namespaces(files, declarations)
        self._files = files.of
        self.part = files.part
        self._place = files.place
        self._remember = files.remember

    def imported_files(self, file: int, one: Import) -> tuple[int, ...]:
        """The files that an import statement loads, or whose declaration it names."""
        resolver = self.resolver(file)
        can_name = resolver.platform and not resolver.has_includes
        if can_name and (named := self.namespaces.imported(file, one)):
            return tuple(symbol.file for symbol in named)
        module = Module(file, one.module)
        inner = self._submodule(module, one.name) if one.name not in ("", "*") else None
        return self._files(inner or module) if one.module else ()

    def follow(
        self,
        scope: Symbol,
        dotted: str,
        line: int = 0,
        *,
        inherit: bool = True,
        is_type: bool = False,
    ) -> Found:
        """`line` says which namespace is meant, where a file's top level has several."""
        steps = dotted.split(".")
        if steps[0] == UNKNOWN:
            return Found(None, is_whole=False)
        head, rest = self._head(scope, steps, line, inherit, is_type)
        target = head
        for name in rest:
            member = self.member(target, name, inherit, steps[0] == SUPER) if target else None
            if member is None:
                return Found(None if steps[0] in (SELF, SUPER) else target, False, head)
            target = member
        if isinstance(target, Module):  # called as a whole, as CommonJS allows
            target = self.member(target, "default") or target
        return Found(target, True, head)

    def _head(
        self, scope: Symbol, steps: Sequence[str], line: int, inherit: bool, is_type: bool
    ) -> Start:
        (file, part), head = scope, steps[0]
        resolver = self.resolver(file)
        outline = self.outline(file)
        while part != TOP_LEVEL:
            around = outline.facts.parts[part]
            is_class, line = around.kind == PartKind.CLASS, around.lines[0]
            if is_class and head in (SELF, SUPER):
                return Symbol(file, part), steps[1:]
            if around.receiver and head == SELF:
                return self._outside_symbols(file, [around.receiver, *steps[1:]], line)
            sees_members = part == scope.part or not is_class or resolver.has_implied_self
            index = outline.member(part, head) if sees_members else None
            found = None if index is None else Symbol(file, index)
            if not found and inherit and resolver.has_implied_self:
                found = self._inherited(file, part, head)
            if found and (not is_type or self.part(found).kind in _TYPES):
                return found, steps[1:]
            part = around.parent
        return self._outside_symbols(file, steps, line)

    def _inherited(self, file: int, part: int, name: str) -> Symbol | None:
        """A member that a class has from elsewhere, or that a method has from its receiver."""
        around = self.outline(file).facts.parts[part]
        owner: Symbol | Module | None = Symbol(file, part)
        if around.kind != PartKind.CLASS:
            steps = [around.receiver]
            owner = self._outside_symbols(file, steps, around.lines[0])[0] if steps[0] else None
        found = self.member(owner, name) if isinstance(owner, Symbol) else None
        return found if isinstance(found, Symbol) else None

    def _outside_symbols(self, file: int, steps: Sequence[str], line: int) -> Start:
        resolver, outline, head = self.resolver(file), self.outline(file), steps[0]
        for taken in range(len(steps), 1, -1):
            if (name := ".".join(steps[:taken])) in outline.defined:
                return Symbol(file, outline.defined[name]), steps[taken:]
            if name in outline.aliases and not resolver.platform:
                return self._top_level(_Wanted(file, name)), steps[taken:]
        if resolver.platform:
            return self._declared(file, steps, line)
        found = self._top_level(_Wanted(file, head))
        is_undeclared = not found and head not in outline.aliases
        if is_undeclared and (implied := resolver.implied(self._place(file), head)):
            found = self.member(Module(file, implied[0]), implied[1])
        if (
            not found
            and resolver.has_bare_modules
            and steps[1:]
            and self._files(Module(file, head))
        ):
            found = Module(file, head)
        return found, steps[1:]

    def _declared(self, file: int, steps: Sequence[str], line: int) -> Start:
        if (own := self.outline(file).defined.get(steps[0])) is not None:
            return Symbol(file, own), steps[1:]
        found, rest = self.namespaces.start(file, line, steps)
        if found:
            return found, rest
        members = (self.member(one, steps[0]) for one in self.namespaces.imported_types(file, line))
        return next(filter(None, members), None), steps[1:]

    def member(
        self, owner: Symbol | Module, name: str, inherit: bool = True, skip_own: bool = False
    ) -> Symbol | Module | None:
        if isinstance(owner, Module):
            if self.resolver(owner.importer).has_packages:
                return self._package(owner).get(name)
            found = (self._top_level(_Wanted(file, name)) for file in self._files(owner))
            return next(filter(None, found), None) or self._submodule(owner, name)
        for file, part in (self.ancestry(owner) if inherit else [owner])[skip_own:]:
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

    def ancestry(self, start: Symbol) -> list[Symbol]:
        """A class, its other pieces and its ancestors, in the order in which they are searched."""

        def trace() -> list[Symbol]:
            ancestry: dict[Symbol, None] = {}
            stack = [start]
            while stack:
                if (symbol := stack.pop()) not in ancestry:
                    ancestry[symbol] = None
                    stack += reversed([*self.declarations.pieces(symbol), *self._bases(symbol)])
            return list(ancestry)

        return self._remember(("ancestry", start), trace)

    def _bases(self, symbol: Symbol) -> list[Symbol]:
        outline = self.outline(symbol.file)
        part = outline.facts.parts[symbol.part]
        outside = Symbol(symbol.file, part.parent)
        names = outline.bases.get(symbol.part, ())
        found = (self.follow(outside, name, part.lines[0], inherit=False) for name in names)
        return [base for base, is_whole, _ in found if is_whole and isinstance(base, Symbol)]

    def _submodule(self, module: Module, name: str) -> Module | None:
        spelling = self.resolver(module.importer).submodule(module.name, name)
        inner = Module(module.importer, spelling) if spelling else None
        return inner if inner and self._files(inner) else None
