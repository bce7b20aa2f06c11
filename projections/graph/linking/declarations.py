"""What each platform's namespaces hold, and which of several definitions a file means by a name."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from zlib import crc32

from domain.maps.facts import TOP_LEVEL, UNKNOWN, PartKind, Trait
from domain.text.paths import ancestors_of
from projections.graph.linking.files import Files, Module
from projections.graph.linking.outline import Symbol

MOST_NAMESAKES = 3
"""If more definitions than this share a name, a use of that name is linked to none of them."""

Meaning = tuple[Symbol, bool]
"""A definition that a name may mean, and whether that is certain."""


def declared_in(files: Files, file: int) -> Iterator[int]:
    """A code for each key that a file declares, and each import that its includers take on.

    If these change, every file is linked again. So reading them need not be noted.
    """
    resolver, outline = files.resolver(file), files.outline(file)
    if resolver.platform:
        yield from (_code(resolver.platform, key) for key in outline.declared)
    if resolver.has_includes:
        for one in outline.facts.imports:
            yield _code(outline.namespace_at(one.line), one.module, one.name, one.alias)


def _code(*words: str) -> int:
    return crc32(" ".join(words).encode())


class Declarations:
    def __init__(self, files: Files, declared: Iterable[Sequence[int]]) -> None:
        """`declared` pairs each file with each code that `declared_in` gives for it."""
        self._files = files
        self._declaring: dict[int, set[int]] = {}
        for file, code in declared:
            self._declaring.setdefault(code, set()).add(file)
        self.included = cache(self._included)
        self._includes = cache(self._read_includes)

    def named(self, file: int, key: str) -> dict[str, list[Symbol]]:
        """All that is declared under a key on a file's platform, by namespace."""
        files, platform = self._files, self._files.resolver(file).platform

        def gather() -> dict[str, list[Symbol]]:
            found: dict[str, list[Symbol]] = {}
            for other in sorted(self._declaring.get(_code(platform, key), ())):
                if files.resolver(other).platform == platform:
                    for part in files.outline(other).declared.get(key, ()):
                        symbol = Symbol(other, part)
                        found.setdefault(self._namespace_of(symbol), []).append(symbol)
            return found

        return files.remember(("declared", platform, key), gather)

    def visible(self, file: int, namespace: str, key: str) -> list[Symbol]:
        """The declarations that a file can name. Of those in several projects, the nearest."""
        found = self.named(file, key).get(namespace, [])
        if found and self._files.resolver(file).has_includes:
            included = self.included(file)
            return [one for one in found if one.file in included]
        return self._nearest(
            file, [one for one in found if one.file == file or not self._has(one, Trait.PRIVATE)]
        )

    def _included(self, file: int) -> set[int]:
        """A file, and all that it includes, directly or not."""
        reached, stack = {file}, [file]
        while stack:
            new = self._includes(stack.pop()) - reached
            reached |= new
            stack += new
        return reached

    def _read_includes(self, file: int) -> set[int]:
        with self._files.unnoted():
            modules = [Module(file, one.module) for one in self._files.outline(file).facts.imports]
            return {other for module in modules for other in self._files.of(module)}

    def meant(self, file: int, found: Symbol) -> list[Meaning]:
        """Each definition that a file may mean where its lookup gave `found`."""
        files, part = self._files, self._files.part(found)
        if part.kind == PartKind.FUNCTION and files.resolver(file).has_includes:
            return self._through_prototypes(file, found)
        if Trait.PARTIAL in part.traits:
            return [(piece, True) for piece in self.pieces(found)]
        is_extension = Trait.EXTENSION in part.traits
        if found.file == file or not (is_extension or part.parent == TOP_LEVEL):
            return [(found, True)]
        rivals = self.rivals(file, found)
        return _one_of([one for one in rivals if files.part(one).receiver == part.receiver])

    def rivals(self, file: int, found: Symbol) -> list[Symbol]:
        """A declaration, and the others of its full name that a file can see as well."""
        key = self._files.outline(found.file).key(found.part)
        if self._files.part(found).parent != TOP_LEVEL:
            key = f"{UNKNOWN}.{key}"
        return self.visible(file, self._namespace_of(found), key) or [found]

    def pieces(self, symbol: Symbol) -> list[Symbol]:
        """All of a partial class. Another project's class of the same name is another class."""
        if not self._has(symbol, Trait.PARTIAL):
            return [symbol]
        files, key = self._files, self._files.outline(symbol.file).key(symbol.part)
        namesakes = self.named(symbol.file, key).get(self._namespace_of(symbol), [symbol])
        return [one for one in namesakes if files.place(one.file) == files.place(symbol.file)]

    def prototypes(self, definition: Symbol) -> list[Symbol]:
        """Where a function is declared, in its own file or one that it includes."""
        return [
            one
            for one in self._namesakes(definition)
            if self._has(one, Trait.PROTOTYPE)
            and one.file in self.included(definition.file)
            and self._implements(definition, one)
        ]

    def _through_prototypes(self, file: int, found: Symbol) -> list[Meaning]:
        """A call means the function's body, or else its prototype. Overloads are not told apart."""
        if not self._has(found, Trait.PROTOTYPE) and found.file == file:
            return [(found, True)]
        bodies = self._files.remember(("bodies", found), lambda: self._bodies(found))
        if own := [one for one in bodies if one.file == file]:
            return [(own[0], True)]
        meant = _one_of(bodies)
        return meant if any(is_sure for _, is_sure in meant) else [(found, True), *meant]

    def _bodies(self, found: Symbol) -> list[Symbol]:
        namesakes = self._namesakes(found)
        beside = [one for one in namesakes if one.file == found.file]
        prototype = next((one for one in beside if self._has(one, Trait.PROTOTYPE)), None)
        if prototype is None:
            return [found]
        bodies = [
            one
            for one in namesakes
            if not self._has(one, Trait.PROTOTYPE) and self._implements(one, prototype)
        ]
        return [one for one in bodies if found.file in self.included(one.file)] or bodies

    def _implements(self, definition: Symbol, prototype: Symbol) -> bool:
        """A method's namespace may be left unsaid, but its file has to include its class."""
        part = self._files.part(definition)
        if part.receiver or Trait.PRIVATE in part.traits:
            return bool(part.receiver) and prototype.file in self.included(definition.file)
        return self._namespace_of(definition) == self._namespace_of(prototype)

    def _namesakes(self, symbol: Symbol) -> list[Symbol]:
        named = self.named(symbol.file, self._files.outline(symbol.file).key(symbol.part))
        found = (one for symbols in named.values() for one in symbols)
        return [one for one in found if self._files.part(one).kind == PartKind.FUNCTION]

    def _nearest(self, file: int, symbols: list[Symbol]) -> list[Symbol]:
        if len(symbols) < 2:
            return symbols
        paths = self._files.paths
        around = set(ancestors_of(paths[file]))
        shared = [len(around.intersection(ancestors_of(paths[one.file]))) for one in symbols]
        return list(compress(symbols, map(max(shared).__eq__, shared)))

    def _namespace_of(self, symbol: Symbol) -> str:
        line = 0 if symbol.part == TOP_LEVEL else self._files.part(symbol).lines[0]
        return self._files.outline(symbol.file).namespace_at(line)

    def _has(self, symbol: Symbol, trait: Trait) -> bool:
        return trait in self._files.part(symbol).traits


def _one_of(symbols: Sequence[Symbol]) -> list[Meaning]:
    """One for each file, since overloads share a key. It is sure only if there is one file."""
    by_file = {one.file: one for one in symbols}
    is_sure = len(by_file) == 1
    return [(one, is_sure) for one in by_file.values() if len(by_file) <= MOST_NAMESAKES]
