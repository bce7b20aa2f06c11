"""Modules whose declarations say where their files are, as with Rust's `#[path]`."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable
from zlib import crc32

from domain.maps.facts import Import
from domain.packs.corpus import Ints
from projections.graph.linking.files import Files

_PLACES_MODULES = -1
"""The code that marks a file with such a declaration. No checksum is negative."""


@runtime_checkable
class Placing(Protocol):
    def place_modules(self, imports: Sequence[tuple[str, Import]]) -> None:
        """Tells a resolver, before any question, each import with a `path`, and its file."""


def placed_in(files: Files, file: int) -> Iterator[int]:
    """Codes like those of `declared_in`: if they change, every file is linked again."""
    for one in files.outline(file).facts.imports:
        if one.path:
            yield from (_PLACES_MODULES, crc32(f"{one.module} {one.path}".encode()))


def place_modules(files: Files, declared: Ints) -> None:
    placed: dict[Placing, list[tuple[str, Import]]] = {}
    for file in sorted(set(declared[declared[:, 1] == _PLACES_MODULES, 0].tolist())):
        if isinstance(resolver := files.resolver(file), Placing):
            imports = (one for one in files.outline(file).facts.imports if one.path)
            placed.setdefault(resolver, []).extend((files.paths[file], one) for one in imports)
    for placing, found in placed.items():
        placing.place_modules(found)
