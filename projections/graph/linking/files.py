"""The files of a version as the linker reads them, with a note of what each answer depended on."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeVar

from domain.maps.facts import Facts, Part
from projections.graph.linking.outline import Outline, Symbol
from projections.graph.linking.resolver import Resolver

T = TypeVar("T")


class Module(NamedTuple):
    """A module as one file spells it."""

    importer: int
    name: str


class Files:
    """A file is known by its index in `paths`. Each one that is read is noted in `consulted`."""

    def __init__(
        self,
        paths: Sequence[str],
        facts: Callable[[int], Facts],
        resolver: Callable[[str], Resolver],
    ) -> None:
        self.consulted: set[int] = set()
        self.paths = paths
        self.resolver: Callable[[int], Resolver] = cache(
            lambda file: resolver(self.outline(file).facts.language)
        )
        self.place = cache(lambda file: self.resolver(file).place(paths[file]))
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._facts = facts
        self._outlines: dict[int, Outline] = {}
        self._modules: dict[tuple[Resolver, str, str], tuple[int, ...]] = {}
        self._memo: dict[Hashable, tuple[Any, set[int]]] = {}

    def outline(self, file: int) -> Outline:
        self.consulted.add(file)
        if file not in self._outlines:
            self._outlines[file] = Outline(self._facts(file))
        return self._outlines[file]

    def part(self, symbol: Symbol) -> Part:
        return self.outline(symbol.file).facts.parts[symbol.part]

    def of(self, module: Module) -> tuple[int, ...]:
        """The files that make up a module. An external one has none."""
        key = self.resolver(module.importer), self.place(module.importer), module.name
        if key not in self._modules:
            paths = key[0].files(*key[1:])
            self._modules[key] = tuple(map(self._numbers.__getitem__, paths))
        return self._modules[key]

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value once, but add what it consulted to `consulted` every time."""
        if key not in self._memo:
            with self.unnoted():
                self._memo[key] = compute(), self.consulted
        value: T = self._memo[key][0]
        self.consulted |= self._memo[key][1]
        return value

    @contextmanager
    def unnoted(self) -> Iterator[None]:
        outer, self.consulted = self.consulted, set()
        yield
        self.consulted = outer
