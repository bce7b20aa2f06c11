"""What a name means where it is written, in a language whose files declare their namespaces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from domain.maps.facts import IMPLIED, ROOT, UNKNOWN, Import, PartKind
from projections.graph.linking.declarations import Declarations
from projections.graph.linking.files import Files, Module
from projections.graph.linking.outline import GLOBAL_IMPORTS, Symbol

Start = tuple[Symbol | Module | None, Sequence[str]]
"""What the first steps of a dotted name mean, and the steps that are left."""


@dataclass
class _Scope:
    """What can be named at one place in a file."""

    around: list[str]
    """The namespace of that place, and those around it. A qualified name can start at any."""
    namespaces: list[str] = field(default_factory=list)
    """Those whose declarations need no qualifying, in the order in which they are searched."""
    aliases: dict[str, list[str]] = field(default_factory=dict)
    types: list[Symbol] = field(default_factory=list)


class Namespaces:
    def __init__(self, files: Files, declarations: Declarations) -> None:
        self._files = files
        self._declarations = declarations
        self._named_imports = cache(self._read_named_imports)

    def start(self, file: int, line: int, steps: Sequence[str]) -> Start:
        """A name that was imported from outside the repository means a module."""
        scope = self._scope(file, line)
        if steps[0] == ROOT:
            return self._qualified(file, [""], steps[1:])
        if path := scope.aliases.get(steps[0]):
            found, rest = self._qualified(file, self._roots(file, scope), [*path, *steps[1:]])
            return (found, rest) if found else (Module(file, ".".join(path)), steps[1:])
        found, rest = self._qualified(file, [*scope.namespaces, ""], steps, least=1)
        return (
            (found, rest) if found else (self._first(file, scope.namespaces, steps[0]), steps[1:])
        )

    def imported_types(self, file: int, line: int) -> list[Symbol]:
        """The types whose members can be named by themselves."""
        return self._scope(file, line).types

    def imported(self, file: int, one: Import) -> list[Symbol]:
        """What an import names, unless that is a namespace or a file. It brings every overload."""
        if not one.name or one.line == IMPLIED:
            return []
        roots = self._roots(file, self._scope(file, one.line))
        found, rest = self._qualified(file, roots, _path_of(one))
        if found is None or (rest and one.name == "*"):
            return []
        if self._files.part(found).kind in (PartKind.FUNCTION, PartKind.VARIABLE):
            return self._declarations.rivals(file, found)
        return [symbol for symbol, is_sure in self._declarations.meant(file, found) if is_sure]

    def extension(self, file: int, line: int, name: str, receiver: str) -> Symbol | None:
        """The extension that `value.name` can mean. `receiver` is the value's type, if known."""
        scope, declarations = self._scope(file, line), self._declarations
        *package, name = scope.aliases.get(name, [name])
        key = f"{UNKNOWN}.{name}"
        namespaces = [".".join(package)] if package else scope.namespaces
        named = declarations.named(file, key)
        found = [
            one for at in namespaces if at in named for one in declarations.visible(file, at, key)
        ]
        fitting = (one for one in found if self._files.part(one).receiver == receiver)
        return next(chain(fitting, found), None)

    def _qualified(
        self, file: int, roots: Sequence[str], steps: Sequence[str], least: int = 0
    ) -> tuple[Symbol | None, Sequence[str]]:
        """The declaration that follows the longest run of steps which is a namespace."""
        for taken in reversed(range(least, len(steps))):
            if self._declarations.named(file, steps[taken]):
                namespaces = [_joined(root, *steps[:taken]) for root in roots]
                if found := self._first(file, namespaces, steps[taken]):
                    return found, steps[taken + 1 :]
        return None, ()

    def _first(self, file: int, namespaces: Sequence[str], name: str) -> Symbol | None:
        named = self._declarations.named(file, name)
        found = (self._declarations.visible(file, at, name) for at in namespaces if at in named)
        return next(chain.from_iterable(found), None)

    def _roots(self, file: int, scope: _Scope) -> list[str]:
        """Where the name in an import can start."""
        return ["", *scope.around] if self._files.resolver(file).has_nested_namespaces else [""]

    def _scope(self, file: int, line: int) -> _Scope:
        namespace = self._files.outline(file).namespace_at(line)
        key = "scope", file, namespace
        return self._files.remember(key, lambda: self._gather(file, namespace))

    def _gather(self, file: int, namespace: str) -> _Scope:
        nests = self._files.resolver(file).has_nested_namespaces
        steps = namespace.split(".") if namespace else []
        outward = [".".join(steps[:count]) for count in range(len(steps), -1, -1)]
        scope = _Scope(around=outward if nests else [namespace])
        imports = list(self._imports(file))
        for level in scope.around:
            scope.namespaces.append(level)
            roots = outward[outward.index(level) :] if nests else [""]
            for one in (one for at, one in imports if at == level):
                path = _path_of(one)
                if one.name != "*":
                    scope.aliases.setdefault(one.alias, path)
                    continue
                owner, rest = self._qualified(file, roots, path)
                scope.types += [owner] if owner and not rest else []
                scope.namespaces += (_joined(root, *path) for root in roots)
        return scope

    def _imports(self, file: int) -> Iterator[tuple[str, Import]]:
        """The imports that hold in a file, each with the namespace that it stands in."""
        files, declarations = self._files, self._declarations
        included = declarations.included(file) if files.resolver(file).has_includes else {file}
        for other in (file, *sorted(included - {file})):
            yield from self._named_imports(other)
        yield from (("", one) for one in files.resolver(file).project_imports(files.place(file)))
        for other, _ in chain.from_iterable(declarations.named(file, GLOBAL_IMPORTS).values()):
            if files.place(other) == files.place(file):
                yield from (
                    ("", one) for one in files.outline(other).facts.imports if one.is_global
                )

    def _read_named_imports(self, file: int) -> list[tuple[str, Import]]:
        with self._files.unnoted():
            outline = self._files.outline(file)
        return [(outline.namespace_at(one.line), one) for one in outline.facts.imports if one.name]


def _path_of(one: Import) -> list[str]:
    steps = one.module.split(".")
    return steps if one.name == "*" else [*steps[:-1], *one.name.split(".")]


def _joined(*steps: str) -> str:
    return ".".join(filter(None, steps))
